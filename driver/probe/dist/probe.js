// Generated from driver/probe/src/main.js by `./dev probe`. Do not edit.
/*! Includes dom-accessibility-api 0.7.1:

MIT License

Copyright (c) 2020 Sebastian Silbermann

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
*/
"use strict";(()=>{var HIT_POINT_FRACTIONS=[[.5,.5],[.2,.5],[.8,.5],[.5,.2],[.5,.8],[.08,.2]],WHEEL_Y_FRACTIONS=[.5,.3,.7,.1,.9,.02,.98],WHEEL_X_FRACTIONS=[
.5,.25,.75,.03,.95],IDLE_FRAME_INTERVAL_MS=33,PENDING_MARKER_TIMEOUT_MS=3e3,MAX_MARKER_CHARS=48,MAX_LOOKBEHIND_NODES=64,
MAX_EMPTY_LOOKBEHIND_NODES=4,MIN_INCREMENTAL_SCAN_CHARS=4096,RESCAN_OVERLAP_CHARS=1024,MAX_ANNOUNCEMENT_CHARS=200,TEXT_LOG_TAIL_CHARS=1e3,
MAX_TRACKED_TIMER_MS=5e3,MESSAGE_REACTION_WINDOW_MS=50,MAX_SCANNED_MESSAGE_CHARS=65536,MAX_FRAME_DELTA_MS=50,POLL_INTERVAL_MS=60,
EVALUATION_COOLDOWN_FACTOR=2,MAX_EXTRA_FRAMES=31,RENDER_DELAY_MS=100,MAX_TEXT_ANIMATION_INTERVAL_MS=250,MAX_CLOCK_TICK_MS=1e3,
BUSY_GRACE_RATE=.25,PENDING_CHUNK_GRACE_FACTOR=2,CHUNK_DELAY_GRACE_FACTOR=4;var DEFAULT_STABLE_SAMPLES=2,SCROLL_STABLE_SAMPLES=3,FLUSH_STABLE_SAMPLES=3,MAX_SCROLL_SAMPLES=40,MAX_UNSTABLE_APPEARANCE_SAMPLES=121,
MAX_SNAPSHOT_SAMPLES=19,MAX_LATE_TASKS=20,MAX_MODE_CYCLE_KEYS=8,REQUIRED_COMPOSER_EXITS=2,MAX_TOOLBAR_ANCESTORS=4,MAX_FULL_SECRET_SCAN_CHARS=32e3,
SECRET_CONTEXT_CHARS=4e3,MAX_MASKED_MATCHES=150,MAX_OUTLINED_ROWS=6,MAX_CROP_GAP_PX=120,MIN_CROP_WIDTH_PX=320,CROP_PADDING_PX={
left:28,top:20,right:12,bottom:12},DEFAULT_QUOTE_CHARS=120,MAX_QUOTE_CHARS=400,QUOTE_SCAN_FACTOR=200,ELEMENT_NAME_QUOTE_CHARS=50,
CONTROL_LIST_QUOTE_CHARS=40,CLIPBOARD_QUOTE_CHARS=300,SHORT_CONTEXT_CHARS=40,STYLED_CONTEXT_CHARS=30,TRANSCRIPT_END_CONTEXT_CHARS=50,
MAX_LISTED_CONTROLS=12,MAX_LISTED_CANDIDATES=9,MAX_LISTED_ANNOUNCEMENTS=3,MAX_DESCENDANT_SELECTORS=60;function isElement(node){return node.nodeType===Node.ELEMENT_NODE}function isTextNode(node){return node.nodeType===Node.
TEXT_NODE}function getFrameDocument(element){return element.localName==="iframe"?element.contentDocument:null}function getChildNodes(element){
if(element.shadowRoot)return element.shadowRoot.childNodes;if(element.localName==="slot"){let assignedNodes=element.assignedNodes();
if(assignedNodes.length>0)return assignedNodes}if(element.localName!=="iframe")return element.childNodes;let frameRoot=getFrameDocument(
element)?.documentElement;return frameRoot?[frameRoot]:[]}function getChildElements(element){return[...getChildNodes(element)].
filter(isElement)}function rendersChild(parent2,child){return parent2.localName==="details"?parent2.hasAttribute("open")||
isElement(child)&&child.localName==="summary":parent2.localName!=="textarea"&&parent2.localName!=="select"&&parent2.localName!==
"noscript"}function getParent(node){let parent2=node.assignedSlot??node.parentNode;return!parent2||parent2===document?null:
isElement(parent2)?parent2:parent2.host??parent2.defaultView?.frameElement??null}function getAncestors(element){let ancestors=[];
for(let current=element;current;current=getParent(current))ancestors.push(current);return ancestors}function findAncestor(element,predicate){
for(let current=element;current;current=getParent(current))if(predicate(current))return current;return null}function containsNode(ancestor,node){
for(let current=node;current;current=getParent(current))if(current===ancestor)return!0;return!1}function getCommonAncestor(first,second){
let ancestors=new Set(getAncestors(first));return findAncestor(second,element=>ancestors.has(element))??document.documentElement}
function filterInnermost(elements){let containers=new Set(elements.flatMap(element=>getAncestors(element).slice(1)));return[
...new Set(elements)].filter(element=>!containers.has(element))}function getFocusedElement(){let element=document.activeElement;
for(;;){let inner=element&&(getFrameDocument(element)??element.shadowRoot)?.activeElement;if(!inner)return element;element=
inner}}var PSEUDO_ELEMENTS=["::before","::after"],BOX_SIDES=["top","right","bottom","left"],computedStyles=new WeakMap;function getStyle(element,pseudoElement){
if(pseudoElement)return getComputedStyle(element,pseudoElement);let style=computedStyles.get(element);return style||(style=
getComputedStyle(element),computedStyles.set(element,style)),style}function getBlockAncestor(element){return findAncestor(
element,ancestor=>!/^(inline|contents)/.test(getStyle(ancestor).display))??element}function hasInfiniteAnimation(element,pseudoElement){
let style=getStyle(element,pseudoElement);return style.animationName!=="none"&&style.animationIterationCount.includes("i\
nfinite")?style.animationPlayState!=="paused":pseudoElement?!1:element.matches("progress:indeterminate")||element.querySelector(
":scope > [repeatCount=indefinite]")?!0:element.getAnimations().some(animation=>animation.playState==="running"&&animation.
effect?.getTiming().iterations===1/0)}function isFiniteAnimationRunning(animation,maxDurationMs){return animation.playState===
"running"&&Number(animation.effect?.getComputedTiming().endTime)<maxDurationMs}function hasRunningTransition(element){return element.
getAnimations({subtree:!0}).some(animation=>isFiniteAnimationRunning(animation,2e3))}function getViewportOrigin(node){let frame=node.ownerDocument===document?null:node.ownerDocument?.defaultView?.frameElement;
return frame?getFrameOrigin(frame):{x:0,y:0}}function getFrameOrigin(frame){let rect=getRect(frame),style=getStyle(frame);
return{x:rect.left+frame.clientLeft+parseFloat(style.paddingLeft),y:rect.top+frame.clientTop+parseFloat(style.paddingTop)}}
function toProbeViewport(node,localRect){let{x,y}=getViewportOrigin(node);return{left:localRect.left+x,top:localRect.top+
y,right:localRect.right+x,bottom:localRect.bottom+y}}function getRect(element){return toProbeViewport(element,element.getBoundingClientRect())}
function getViewportRect(){return{left:0,top:0,right:innerWidth,bottom:innerHeight}}function getElementAtPoint({x,y}){let element=document.
elementFromPoint(x,y);for(;element;){let frameDocument=getFrameDocument(element),origin=frameDocument?getFrameOrigin(element):
getViewportOrigin(element),inner=(frameDocument??element.shadowRoot)?.elementFromPoint(x-origin.x,y-origin.y);if(!inner||
inner===element||!containsNode(element,inner))break;element=inner}return element}var INVISIBLE_CHARACTERS="\\u200b\\u00ad\\u2060";function normalizeWhitespace(text){return text.replace(/\s+/g," ").trim()}
function quoteTruncated(text,maxLength=DEFAULT_QUOTE_CHARS){let line=normalizeWhitespace(text.slice(0,maxLength*QUOTE_SCAN_FACTOR));
return`"${line.length>maxLength?`${line.slice(0,maxLength).replace(/ \S*$/," ")}\u2026`:line}"`.toWellFormed()}function createTextPattern(text,exact=!1){
let words=text.trim().split(/\s+/).map(word=>[...word].map(character=>character.replace(/[\\^$.*+?()[\]{}|/]/,"\\$&")));
return exact?new RegExp(words.map(word=>word.join(`[${INVISIBLE_CHARACTERS}]*`)).join("\\s+"),"gu"):new RegExp(words.flat().
join(`[\\s${INVISIBLE_CHARACTERS}]*`),"giu")}function hasLetterOrDigit(text){return/[\p{L}\p{N}]/u.test(text)}var cacheGeneration=0;function invalidateCaches(){cacheGeneration++}function memoizeByElement(read){let values=new Map,generation=-1;
return element=>(generation!==cacheGeneration&&values.clear(),generation=cacheGeneration,values.has(element)||values.set(
element,read(element)),values.get(element))}var nestedRootListeners=[];function addNestedRootListener(listener){nestedRootListeners.push(listener)}function buildTextIndex(root){
let index={text:"",segments:[],elements:[],pointerCursorRoots:new Set},visit=(element,parentHasPointerCursor)=>{let style=getStyle(
element),{display}=style;if(display==="none"||display==="")return;let hasPointerCursor=style.cursor==="pointer",breaksLine=element.
localName==="br"||!/^(inline|contents|ruby)/.test(display),nestedRoot=element.shadowRoot??getFrameDocument(element);if(nestedRoot)
for(let listener of nestedRootListeners)listener(nestedRoot);if(index.elements.push(element),hasPointerCursor&&!parentHasPointerCursor&&
index.pointerCursorRoots.add(element),breaksLine&&(index.text+=`
`),element.localName==="img"&&/^\p{Extended_Pictographic}/u.test(element.getAttribute("alt")??"")&&(index.text+=element.
getAttribute("alt")),style.contentVisibility!=="hidden"){for(let child of getChildNodes(element))rendersChild(element,child)&&
(isElement(child)?visit(child,hasPointerCursor):isTextNode(child)&&style.visibility==="visible"&&(index.segments.push({node:child,
element,start:index.text.length}),index.text+=child.data));breaksLine&&(index.text+=`
`)}};return visit(root,!1),index}var getTextIndex=memoizeByElement(buildTextIndex);function getPageIndex(){return getTextIndex(
document.documentElement)}var getRenderedText=memoizeByElement(element=>normalizeWhitespace(buildTextIndex(element).text));function getWidth(rect){return Math.max(0,rect.right-rect.left)}function getHeight(rect){return Math.max(0,rect.bottom-rect.
top)}function hasArea(rect){return rect.right>rect.left&&rect.bottom>rect.top}function getCenter(rect){return{x:(rect.left+
rect.right)/2,y:(rect.top+rect.bottom)/2}}function intersectRects(first,second){return{left:Math.max(first.left,second.left),
top:Math.max(first.top,second.top),right:Math.min(first.right,second.right),bottom:Math.min(first.bottom,second.bottom)}}
function unionRects(rects){return rects.reduce((union,rect)=>({left:Math.min(union.left,rect.left),top:Math.min(union.top,
rect.top),right:Math.max(union.right,rect.right),bottom:Math.max(union.bottom,rect.bottom)}))}function combineAxes(horizontal,vertical){
return{left:horizontal.left,top:vertical.top,right:horizontal.right,bottom:vertical.bottom}}function getDistance(first,second){
let{left,top:top2,right,bottom}=intersectRects(first,second);return Math.hypot(Math.max(0,left-right),Math.max(0,top2-bottom))}function toClipContainer(element,isContentFixed){let{documentElement,body,defaultView}=element.ownerDocument,isRoot=element===
documentElement,isPropagated=!!body&&(isRoot||element===body)&&getStyle(documentElement).overflow==="visible";if(isPropagated&&
!isRoot)return null;let style=getStyle(isPropagated?body:element);if(!isRoot&&(style.overflow==="visible"||/^(inline|contents)$/.
test(style.display)))return null;let scroller=isRoot?element.ownerDocument.scrollingElement??element:element,allowsScrolling=overflow=>isRoot?
!isContentFixed&&!/hidden|clip/.test(overflow):/auto|scroll/.test(overflow),viewport={left:0,top:0,right:defaultView?.innerWidth??
0,bottom:defaultView?.innerHeight??0};return{element:scroller,rect:isRoot?toProbeViewport(element,viewport):getRect(element),
clips:{x:isRoot||style.overflowX!=="visible",y:isRoot||style.overflowY!=="visible"},scrolls:{x:allowsScrolling(style.overflowX)&&
scroller.scrollWidth>scroller.clientWidth+1,y:allowsScrolling(style.overflowY)&&scroller.scrollHeight>scroller.clientHeight+
1}}}function escapesClipping(style,contentPosition){return contentPosition==="top-layer"?!0:contentPosition!=="fixed"&&(contentPosition!==
"absolute"||style.position!=="static")?!1:style.transform==="none"&&!/paint|strict|content/.test(style.contain)}function collectClipContainers(element,contentPosition){
let style=getStyle(element),{position}=style,escapes=element!==element.ownerDocument.documentElement&&escapesClipping(style,
contentPosition),container=escapes?null:toClipContainer(element,contentPosition==="fixed"||contentPosition==="top-layer"),
ownPosition=position!=="static"&&element.matches(":modal, :popover-open")?"top-layer":position,outer=getOuterClipContainers(
element,escapes?contentPosition:ownPosition);return container?[container,...outer]:outer}function getOuterClipContainers(element,position){
let parent2=getParent(element);return parent2?/^(static|relative|sticky)$/.test(position)?getClipContainers(parent2):collectClipContainers(
parent2,position):[]}var getClipContainers=memoizeByElement(element=>collectClipContainers(element,"static"));function clipRect(rect,bounds,axes){
let intersection=intersectRects(rect,bounds);return combineAxes(axes.x?intersection:rect,axes.y?intersection:rect)}function getOnScreenRect(element,rect=getRect(
element)){let clipped=rect;for(let container of getClipContainers(element))clipped=clipRect(clipped,container.rect,container.
clips);return intersectRects(clipped,getViewportRect())}function getScrollport({element,rect}){let parent2=getParent(element);
return parent2&&element!==element.ownerDocument.scrollingElement?getOnScreenRect(parent2,rect):intersectRects(rect,getViewportRect())}
function getScrollRange({element}){let total=element.scrollHeight-element.clientHeight,upPx=element.scrollTop<0||element.
scrollTop===0&&getStyle(element).flexDirection==="column-reverse"?total+element.scrollTop:element.scrollTop;return{upPx,
downPx:total-upPx}}function staysFixedOnScroll(element,container){return getClipContainers(element).some(outer=>outer.element===
container.element&&outer.scrolls.y)?getAncestors(element).some(ancestor=>getStyle(ancestor).position==="sticky"&&!containsNode(
ancestor,container.element)):!0}var LIGHT_CANVAS_COLOR=[255,255,255,1],DARK_CANVAS_COLOR=[18,18,18,1];function blendColors(source,backdrop,opacity=1){let alpha=source[3]*
opacity,blendChannel=index=>source[index]*alpha+backdrop[index]*(1-alpha);return[blendChannel(0),blendChannel(1),blendChannel(
2),1]}function getGradientStops(backgroundImage){return backgroundImage.includes("gradient(")?backgroundImage.match(/\b(rgba?|(ok)?lab|(ok)?lch|color)\([^()]*\)/g)??
[]:[]}function getRelativeLuminance(color){let[red,green,blue]=color.map(channel=>{let value=channel/255;return value<=.04045?
value/12.92:((value+.055)/1.055)**2.4});return .2126*red+.7152*green+.0722*blue}function getContrastRatio(first,second){
let luminances=[first,second].map(getRelativeLuminance);return(Math.max(...luminances)+.05)/(Math.min(...luminances)+.05)}
function getChannelDifference(first,second){return Math.max(Math.abs(first[0]-second[0]),Math.abs(first[1]-second[1]),Math.
abs(first[2]-second[2]))}function formatRgb(color){return`rgb(${color.slice(0,3).map(Math.round).join(" ")})`}var ColorResolver=class{#parsedColors=new Map;#context=null;#darkSchemeQuery;parse(cssColor){let cached=this.#parsedColors.
get(cssColor);if(cached)return cached;let context=this.#context??=new OffscreenCanvas(1,1).getContext("2d",{willReadFrequently:!0});
if(!context)throw new Error("the page has no 2D canvas");context.clearRect(0,0,1,1),context.fillStyle=cssColor,context.fillRect(
0,0,1,1);let[red,green,blue,alpha]=context.getImageData(0,0,1,1).data,color=[red,green,blue,alpha/255];return this.#parsedColors.
set(cssColor,color),color}getCanvasColor(){let scheme=getStyle(document.documentElement).colorScheme;return this.#darkSchemeQuery??=
matchMedia("(prefers-color-scheme: dark)"),scheme.includes("dark")&&(!scheme.includes("light")||this.#darkSchemeQuery.matches)?
DARK_CANVAS_COLOR:LIGHT_CANVAS_COLOR}},colorResolver=new ColorResolver;function getAlpha(cssColor){return colorResolver.
parse(cssColor)[3]}var getEffectiveOpacity=memoizeByElement(element=>{let parent2=getParent(element);return Number(getStyle(
element).opacity)*(parent2?getEffectiveOpacity(parent2):1)}),getBackground=memoizeByElement(element=>{let parent2=getParent(
element),inherited=parent2?getBackground(parent2):{color:colorResolver.getCanvasColor(),hasImage:!1},{backgroundImage,backgroundColor,
backgroundClip}=getStyle(element),stops=getGradientStops(backgroundImage);if(backgroundClip.includes("text")){let textClipColor=inherited.
textClipColor??[...stops,backgroundColor].find(stop=>getAlpha(stop)>.5);return{...inherited,textClipColor}}let ownColor=colorResolver.
parse(backgroundColor),opacity=getEffectiveOpacity(element),color=blendColors(ownColor,inherited.color,opacity);return stops.
length>0&&(color=blendColors(colorResolver.parse(stops[stops.length>>1]),color,opacity)),{...inherited,color,hasImage:backgroundImage.
includes("url(")||inherited.hasImage&&ownColor[3]<1}}),getTextColors=memoizeByElement(element=>{let{color:background,hasImage,
textClipColor}=getBackground(element),fill=colorResolver.parse(getStyle(element).webkitTextFillColor),hasTransparentFill=fill[3]<
.1,textColor=textClipColor&&hasTransparentFill?colorResolver.parse(textClipColor):fill;return{foreground:blendColors(textColor,
background,getEffectiveOpacity(element)),background,hasBackgroundImage:hasImage,hasTransparentFill}});var hasEmptyClipPath=memoizeByElement(element=>{let{clipPath,clip}=getStyle(element);if(/^(inset\((50|100)%\)|circle\(0)/.
test(clipPath)||/^rect\(([01]px,? ?){4}\)/.test(clip))return!0;let parent2=getParent(element);return parent2!==null&&hasEmptyClipPath(
parent2)});function hasVisibleSize(rect){return getWidth(rect)>=2&&getHeight(rect)>=2}function canScrollIntoView(element,rect,minUnclippedRatio){
let current=rect,minRatio=minUnclippedRatio;for(let{rect:bounds,clips,scrolls}of getClipContainers(element)){let clipped=clipRect(
current,bounds,{x:clips.x&&!scrolls.x,y:clips.y&&!scrolls.y});if(getWidth(clipped)<Math.max(2,getWidth(current)*minRatio)||
getHeight(clipped)<Math.max(2,getHeight(current)*minRatio))return!1;current=combineAxes(scrolls.x?bounds:clipped,scrolls.
y?bounds:clipped),(scrolls.x||scrolls.y)&&(minRatio=0)}return hasVisibleSize(current)}function getInvisibleReason(element,rect,minUnclippedRatio){
return getStyle(element).visibility!=="visible"?"hidden":hasVisibleSize(rect)?getEffectiveOpacity(element)<.1?"transpare\
nt":hasEmptyClipPath(element)||!canScrollIntoView(element,rect,minUnclippedRatio)?"clipped or unreachable by scrolling":
null:"without size"}function isElementVisible(element){return getInvisibleReason(element,getRect(element),0)===null}function paintsBackground(style){
return style.backgroundImage!=="none"||getAlpha(style.backgroundColor)>.5}function hasBackdrop(element,rect){let isBackdropPseudoElement=style=>style.
content!=="none"&&/absolute|fixed/.test(style.position)&&paintsBackground(style),isBackdropElement=other=>{let intersection=intersectRects(
getRect(other),rect);return getWidth(intersection)>=getWidth(rect)-1&&getHeight(intersection)>=getHeight(rect)-1&&!other.
contains(element)&&(paintsBackground(getStyle(other))||other.matches("img, svg, canvas, video"))};return getAncestors(element).
some(ancestor=>PSEUDO_ELEMENTS.some(pseudoElement=>isBackdropPseudoElement(getStyle(ancestor,pseudoElement)))||getChildElements(
ancestor).some(isBackdropElement))}function getUnreadableReason(element,rect){let invisibleReason=getInvisibleReason(element,
rect,.6);if(invisibleReason)return invisibleReason;if(getHeight(rect)<6)return"too small to read";let{foreground,background,
hasBackgroundImage,hasTransparentFill}=getTextColors(element);return hasTransparentFill&&!findAncestor(element,ancestor=>getStyle(
ancestor).backgroundClip.includes("text"))?"transparent":getChannelDifference(foreground,background)>=12||hasBackgroundImage||
hasBackdrop(element,rect)?null:"in the colour of its background"}function findCrossOriginFrames(){return getPageIndex().elements.filter(element=>element.localName==="iframe"&&element.ownerDocument===
document).filter(frame=>!getFrameDocument(frame)&&isElementVisible(frame)).map(frame=>({frame,origin:getFrameOrigin(frame)}))}var nativeRequestAnimationFrame=requestAnimationFrame.bind(window),nativeSetTimeout=window.setTimeout.bind(window),nativeClearTimeout=window.
clearTimeout.bind(window),nativePostTask=scheduler.postTask.bind(scheduler),getPageTime=performance.now.bind(performance),
FrameScheduler=class{#frameHandler=null;#waiters=[];#isFrameRequested=!1;start(frameHandler){this.#frameHandler=frameHandler,
this.requestFrame()}requestFrame(){this.#isFrameRequested||!this.#frameHandler||(this.#isFrameRequested=!0,nativeRequestAnimationFrame(
this.#onAnimationFrame))}async waitForFrame(immediate){let idleTimer=nativeSetTimeout(()=>this.requestFrame(),IDLE_FRAME_INTERVAL_MS);
immediate&&this.requestFrame();let time=await new Promise((resolve,reject)=>this.#waiters.push({resolve,reject}));return nativeClearTimeout(
idleTimer),time}#onAnimationFrame=()=>{this.#isFrameRequested=!1,nativePostTask(this.#afterFrame,{priority:"user-blockin\
g"})};#afterFrame=()=>{let time=getPageTime(),waiters=this.#waiters;this.#waiters=[];try{this.#frameHandler?.(time);for(let{
resolve}of waiters)resolve(time)}catch(error){for(let{reject}of waiters)reject(error)}}},frameScheduler=new FrameScheduler;function interceptMethod(owner,name,handler){let proxy=new Proxy(Reflect.get(owner,name),{apply:(native,receiver,args)=>handler(
(...passed)=>Reflect.apply(native,receiver,passed),args,receiver)});Reflect.set(owner,name,proxy)}var TRIAL_INPUT_EVENTS=["pointerdown","mousedown","pointerup","mouseup","click","keydown","keyup"],SAFE_METHOD=/^(GET|HEAD|OPTIONS)$/i;
function identifyPayload(url,body){return typeof body=="string"&&body?`${url} ${body}`:void 0}function takeInheritance(trial){
return!trial.isFinished||trial.lateTaskCount++<MAX_LATE_TASKS}var WriteGuard=class{state={armed:null,cause:null,inputEvent:null,
intentionalEvent:null,blockedPayloads:new Set};install(parentState=this.state){this.state=parentState,this.#listenForTrialInput(),
this.#propagateCauseToTimers(),this.#propagateCauseToResponses(),this.#guardFetch(),this.#guardXmlHttpRequests(),this.#guardOtherWrites()}startTrial({
hidesKey=!1}={}){return this.state.armed={blockedWriteCount:0,lateTaskCount:0,isFinished:!1,hidesKey},this.state.armed}finishTrial(){
let trial=this.state.armed;return this.state.armed=null,this.state.cause=null,trial?(trial.isFinished=!0,trial.blockedWriteCount):
0}#attributeTask(trial){this.state.cause=trial,nativePostTask(()=>this.state.cause=null,{priority:"user-blocking"})}#blockWrite(payload){
let{cause,intentionalEvent,blockedPayloads}=this.state;return cause?(cause.blockedWriteCount++,payload!==void 0&&blockedPayloads.
add(payload),!0):payload===void 0?!1:(intentionalEvent&&intentionalEvent.eventPhase!==Event.NONE&&blockedPayloads.delete(
payload),blockedPayloads.has(payload))}#shouldFailBlockedRequest(){return this.state.cause?.isFinished===!1}#listenForTrialInput(){
let{state}=this,onInput=event=>{if(!event.isTrusted)return;state.cause=null;let trial=state.armed;state.intentionalEvent=
trial?null:event,trial&&(state.inputEvent=event,this.#attributeTask(trial),trial.hidesKey&&event.stopImmediatePropagation())};
for(let type of TRIAL_INPUT_EVENTS)addEventListener(type,onInput,{capture:!0});let onFocusChange=()=>{state.armed&&state.
inputEvent?.eventPhase===Event.NONE&&(state.cause=null)};for(let type of["blur","focus"])addEventListener(type,onFocusChange,
{capture:!0})}#propagateCauseToTimers(){for(let name of["setTimeout","setInterval","requestAnimationFrame","requestIdleC\
allback"]){let isTimer=name.startsWith("set");interceptMethod(window,name,(callNative,[callback,...rest])=>{let trial=this.
state.cause;if(!(trial&&(isTimer?takeInheritance(trial):!trial.isFinished))||typeof callback!="function")return callNative(
callback,...rest);let tickCount=0;return callNative((...args)=>{(tickCount++===0||takeInheritance(trial))&&this.#attributeTask(
trial),callback(...args)},...rest)})}}#propagateCauseToResponses(){let responseCauses=new WeakMap;interceptMethod(window,
"fetch",(callNative,args)=>{let trial=this.state.cause,promise=callNative(...args);return!trial||!takeInheritance(trial)?
promise:promise.then(response=>(responseCauses.set(response,trial),this.#attributeTask(trial),response))}),interceptMethod(
XMLHttpRequest.prototype,"send",(callNative,args,receiver)=>{let request=receiver,trial=this.state.cause;if(trial&&takeInheritance(
trial)){let onStateChange=()=>{request.readyState===XMLHttpRequest.DONE&&(request.removeEventListener("readystatechange",
onStateChange,{capture:!0}),this.#attributeTask(trial))};request.addEventListener("readystatechange",onStateChange,{capture:!0})}
return callNative(...args)});for(let name of["json","text"])interceptMethod(Response.prototype,name,(callNative,args,response)=>{
let trial=responseCauses.get(response),promise=callNative(...args);return trial?promise.finally(()=>this.#attributeTask(
trial)):promise})}#guardFetch(){interceptMethod(window,"fetch",(callNative,args)=>{let[resource,options]=args,method=options?.
method??resource?.method??"GET";return SAFE_METHOD.test(method)||!this.#blockWrite(identifyPayload(resource?.url??resource,
options?.body))?callNative(...args):this.#shouldFailBlockedRequest()?Promise.reject(new TypeError("Failed to fetch")):new Promise(
()=>{})})}#guardXmlHttpRequests(){let openedRequests=new WeakMap;interceptMethod(XMLHttpRequest.prototype,"open",(callNative,args,request)=>(openedRequests.
set(request,{method:String(args[0]),url:args[1]}),callNative(...args))),interceptMethod(XMLHttpRequest.prototype,"send",
(callNative,args,receiver)=>{let request=receiver,{method="GET",url}=openedRequests.get(request)??{};if(SAFE_METHOD.test(
method)||!this.#blockWrite(identifyPayload(url,args[0])))return callNative(...args);this.#shouldFailBlockedRequest()&&queueMicrotask(
()=>["error","loadend"].forEach(type=>request.dispatchEvent(new ProgressEvent(type))))})}#guardOtherWrites(){let methods=[
[WebSocket.prototype,"send",void 0],[Worker.prototype,"postMessage",void 0],[Navigator.prototype,"sendBeacon",!0],[HTMLFormElement.
prototype,"submit",void 0],[window,"open",null],[window,"confirm",!1]];for(let[owner,name,resultIfBlocked]of methods)interceptMethod(
owner,name,(callNative,args)=>this.#blockWrite()?resultIfBlocked:callNative(...args));addEventListener("submit",event=>this.#blockWrite()&&
event.preventDefault(),{capture:!0}),Reflect.get(window,"navigation")?.addEventListener("navigate",event=>{!(event.navigationType===
"replace"&&event.destination.sameDocument)&&this.#blockWrite()&&event.preventDefault()})}},writeGuard=new WriteGuard;var NONCE_HALF="\\d{4}",NAME="[a-z][a-z\\d]*",PROMPT_OR_TITLE_MARKER=new RegExp(`^${NONCE_HALF}(prompt|ask|title)`),SEQUENCE_NUMBER=new RegExp(
`(?<=[a-z])\\d+(?=${NONCE_HALF})`),ANY_MARKER=new RegExp(NONCE_HALF+NAME+NONCE_HALF,"gi"),MarkerMatcher=class{constructor(nonce){
let prefix=nonce.slice(0,4),suffix=nonce.slice(4);this.nonce=nonce,this.pattern=nonce?new RegExp(`${prefix}${NAME}?${suffix}`,
"gi"):null}findAll(text){return this.pattern?(text.match(this.pattern)??[]).map(marker=>marker.toLowerCase()):[]}};function couldBeHexadecimalId(marker){
return!/[g-z]/.test(marker)}function isPromptOrTitleMarker(marker){return PROMPT_OR_TITLE_MARKER.test(marker)}function createMarkerSeriesPattern(marker){
return new RegExp(marker.replace(SEQUENCE_NUMBER,"\\d+?"),"g")}var CheckContext=class{markers=new MarkerMatcher("");prompts=[];agentTexts=[];replyMarkers=[];permissionRequests=[];configuredTargets={};update({
nonce,...rest}){nonce!==this.markers.nonce&&(this.markers=new MarkerMatcher(nonce)),Object.assign(this,rest)}},checkContext=new CheckContext;
function findMarkers(text){return checkContext.markers.findAll(text)}function hasMarker(text){return findMarkers(text).length>
0}function overrideWindowSize(){Object.defineProperties(window,{outerWidth:{get:()=>screen.width},outerHeight:{get:()=>screen.
height}})}var{parse,stringify}=JSON;function parseJson(text){return parse(text,(_,value)=>value??void 0)}function getSerializedValue(key){
let value=this[key];return typeof value=="string"?value.toWellFormed():value}function serializeJson(value){return stringify(
value,getSerializedValue)}var ASSET_URL=/\.(m?js|css|wasm|woff2?)(\?|$)/,ActivityMonitor=class{markerReceiveTimes=new Map;lastReceiveTime=-1/0;lastSendTime=-1/0;lastFrameRequestTime=-1/0;pendingRequestCount=0;requestCountBeforeInput=1/0;loadedAssetCount=0;timers=new Map;#decoder=new TextDecoder;install(){
this.#interceptTimers("setTimeout","clearTimeout",!1),this.#interceptTimers("setInterval","clearInterval",!0),this.#interceptAnimationFrames(),
this.#interceptSocket("WebSocket"),this.#interceptSocket("EventSource"),this.#interceptRequests();let onInput=()=>{this.
requestCountBeforeInput=this.pendingRequestCount};for(let type of["pointerdown","keydown","beforeinput"])addEventListener(
type,onInput,{capture:!0});new PerformanceObserver(entries=>{this.loadedAssetCount+=entries.getEntries().filter(({name})=>ASSET_URL.
test(name)).length}).observe({type:"resource"})}#interceptTimers(setterName,clearerName,repeats){interceptMethod(window,
setterName,(callNative,args)=>{let[callback,delay,...callbackArgs]=args;if(typeof callback!="function"||Number(delay)>MAX_TRACKED_TIMER_MS)
return callNative(...args);let startTime=getPageTime(),isMessageReaction=startTime-this.lastReceiveTime<MESSAGE_REACTION_WINDOW_MS,
timer={startTime,delayMs:Number(delay)||0,repeats,isMessageReaction},id=callNative(()=>{repeats?timer.startTime=getPageTime():
this.timers.delete(Number(id)),callback.apply(window,callbackArgs)},delay);return this.timers.set(Number(id),timer),id}),
interceptMethod(window,clearerName,(_,[id])=>{this.timers.delete(Number(id)),nativeClearTimeout(Number(id))})}#interceptAnimationFrames(){
interceptMethod(window,"requestAnimationFrame",(callNative,args)=>(this.lastFrameRequestTime=getPageTime(),frameScheduler.
requestFrame(),callNative(...args)))}#interceptSocket(className){let proxy=new Proxy(Reflect.get(window,className),{construct:(native,args,newTarget)=>{
let socket=Reflect.construct(native,args,newTarget);return this.lastSendTime=getPageTime(),socket.addEventListener("mess\
age",this.#onMessage),socket}});proxy.prototype.constructor=proxy,Reflect.set(window,className,proxy)}#onMessage=event=>{
let data=event.data,time=getPageTime();this.lastReceiveTime=time;let text=data instanceof ArrayBuffer?this.#decoder.decode(
data.slice(-MAX_SCANNED_MESSAGE_CHARS)):data;if(typeof text=="string")for(let marker of findMarkers(text.slice(-MAX_SCANNED_MESSAGE_CHARS)))
this.markerReceiveTimes.has(marker)||this.markerReceiveTimes.set(marker,time)};#interceptSend(owner,name,mapResult=result=>result){
interceptMethod(owner,name,(callNative,args,receiver)=>(this.lastSendTime=getPageTime(),mapResult(callNative(...args),receiver)))}#interceptRequests(){
let onResponse=()=>{this.pendingRequestCount--};this.#interceptSend(WebSocket.prototype,"send"),this.#interceptSend(Worker.
prototype,"postMessage"),this.#interceptSend(Navigator.prototype,"sendBeacon"),this.#interceptSend(window,"fetch",response=>(this.
pendingRequestCount++,response.finally(onResponse))),this.#interceptSend(XMLHttpRequest.prototype,"send",(_,receiver)=>{
let request=receiver;request.readyState!==XMLHttpRequest.DONE&&(this.pendingRequestCount++,request.addEventListener("loa\
dend",onResponse,{once:!0}))})}},activityMonitor=new ActivityMonitor;var LIVE_SELECTOR="[aria-live=polite], [aria-live=assertive], [role=log], [role=status], [role=alert], output",SILENCED_SELECTOR="\
[aria-live=off], [aria-hidden=true], [hidden]",LIVE_OR_SILENCED_SELECTOR=`${LIVE_SELECTOR}, ${SILENCED_SELECTOR}`;function isInLiveRegion(element){
let region=findAncestor(element,ancestor=>ancestor.matches(LIVE_OR_SILENCED_SELECTOR));return region!==null&&!region.matches(
SILENCED_SELECTOR)}function isInDialog(element){return findAncestor(element,ancestor=>ancestor.matches("dialog[open], [r\
ole=dialog], [role=alertdialog]"))!==null}var sharedRange=new Range;function findSegmentIndex(segments,offset){let low=0,high=segments.length-1;for(;low<high;){let middle=low+
high+1>>1;segments[middle].start<=offset?low=middle:high=middle-1}return low}function measureSegment({node,element,start:segmentStart},start,end){
let from=Math.max(0,start-segmentStart),to=Math.min(node.length,end-segmentStart);if(from>=to||!/[^\s\p{Default_Ignorable_Code_Point}]/u.
test(node.data.slice(from,to)))return null;sharedRange.setStart(node,from),sharedRange.setEnd(node,to);let lineRects=[...sharedRange.
getClientRects()].map(rect2=>toProbeViewport(node,rect2)).filter(hasArea),rect=lineRects.length>0?unionRects(lineRects):
toProbeViewport(node,sharedRange.getBoundingClientRect());return{node,element,lineRects,rect}}function widenNarrowGlyph(rect){
return getWidth(rect)>0?{...rect,right:Math.max(rect.right,rect.left+4)}:rect}function createTextMatch(index,start,end){
let{segments}=index,parts=segments.slice(findSegmentIndex(segments,start),findSegmentIndex(segments,end-1)+1).flatMap(segment=>measureSegment(
segment,start,end)??[]);if(parts.length===0)return null;let unreadableReason=null;for(let part of new Set([parts[0],parts[parts.
length>>1],parts[parts.length-1]]))unreadableReason??=getUnreadableReason(part.element,widenNarrowGlyph(part.rect));return{
text:index.text.slice(start,end),index,start,end,node:parts[0].node,element:parts[0].element,rect:unionRects(parts.map(part=>part.
rect)),lineRects:parts.flatMap(part=>part.lineRects),unreadableReason}}function*iterateMatchesInReverse(pattern){let index=getPageIndex(),
results=[...index.text.matchAll(pattern)].filter(result=>result[0].length>0);for(let result of results.slice(-200).reverse()){
let match=createTextMatch(index,result.index,result.index+result[0].length);match&&(yield match)}}function findMatches(pattern){
return[...iterateMatchesInReverse(pattern)].reverse()}function findReadableMatches(text){return findMatches(createTextPattern(
text)).filter(match=>!match.unreadableReason)}function getLineContext({index,text,start,end},maxChars=400){let preceding=index.
text.slice(Math.max(0,start-maxChars),start),before=preceding.slice(preceding.lastIndexOf(`
`)+1),after=index.text.slice(end,end+maxChars).split(`
`,1)[0];return{before,after,line:before+text+after}}function precedesOnScreen(first,second){let firstRect=first.lineRects[0]??
first.rect,secondRect=second.lineRects[0]??second.rect;return getHeight(intersectRects(firstRect,secondRect))>getHeight(
firstRect)*.5?first.start<second.start:firstRect.top<secondRect.top}var array_from_default=items=>[...items];var SetLike_default=Set;function getLocalName(element){var _element$localName;return(_element$localName=element.localName)!==null&&_element$localName!==
void 0?_element$localName:element.tagName.toLowerCase()}var localNameToRoleMappings={article:"article",aside:"complement\
ary",button:"button",datalist:"listbox",dd:"definition",details:"group",dialog:"dialog",dt:"term",fieldset:"group",figure:"\
figure",form:"form",footer:"contentinfo",h1:"heading",h2:"heading",h3:"heading",h4:"heading",h5:"heading",h6:"heading",header:"\
banner",hr:"separator",html:"document",legend:"legend",li:"listitem",math:"math",main:"main",menu:"list",nav:"navigation",
ol:"list",optgroup:"group",option:"option",output:"status",progress:"progressbar",section:"region",summary:"button",table:"\
table",tbody:"rowgroup",textarea:"textbox",tfoot:"rowgroup",td:"cell",th:"columnheader",thead:"rowgroup",tr:"row",ul:"li\
st"},prohibitedAttributes={caption:new Set(["aria-label","aria-labelledby"]),code:new Set(["aria-label","aria-labelledby"]),
deletion:new Set(["aria-label","aria-labelledby"]),emphasis:new Set(["aria-label","aria-labelledby"]),generic:new Set(["\
aria-label","aria-labelledby","aria-roledescription"]),insertion:new Set(["aria-label","aria-labelledby"]),none:new Set(
["aria-label","aria-labelledby"]),paragraph:new Set(["aria-label","aria-labelledby"]),presentation:new Set(["aria-label",
"aria-labelledby"]),strong:new Set(["aria-label","aria-labelledby"]),subscript:new Set(["aria-label","aria-labelledby"]),
superscript:new Set(["aria-label","aria-labelledby"])};function hasGlobalAriaAttributes(element,role){return["aria-atomi\
c","aria-busy","aria-controls","aria-current","aria-description","aria-describedby","aria-details","aria-dropeffect","ar\
ia-flowto","aria-grabbed","aria-hidden","aria-keyshortcuts","aria-label","aria-labelledby","aria-live","aria-owns","aria\
-relevant","aria-roledescription"].some(function(attributeName){var _prohibitedAttributes;return element.hasAttribute(attributeName)&&
!((_prohibitedAttributes=prohibitedAttributes[role])!==null&&_prohibitedAttributes!==void 0&&_prohibitedAttributes.has(attributeName))})}
function ignorePresentationalRole(element,implicitRole){return hasGlobalAriaAttributes(element,implicitRole)}function getRole(element){
var explicitRole=getExplicitRole(element);if(explicitRole===null||presentationRoles.indexOf(explicitRole)!==-1){var implicitRole=getImplicitRole(
element);if(presentationRoles.indexOf(explicitRole||"")===-1||ignorePresentationalRole(element,implicitRole||""))return implicitRole}
return explicitRole}function getImplicitRole(element){var mappedByTag=localNameToRoleMappings[getLocalName(element)];if(mappedByTag!==
void 0)return mappedByTag;switch(getLocalName(element)){case"a":case"area":case"link":if(element.hasAttribute("href"))return"\
link";break;case"img":return element.getAttribute("alt")===""&&!ignorePresentationalRole(element,"img")?"presentation":"\
img";case"input":{var _ref=element,type=_ref.type;switch(type){case"button":case"image":case"reset":case"submit":return"\
button";case"checkbox":case"radio":return type;case"range":return"slider";case"email":case"tel":case"text":case"url":return element.
hasAttribute("list")?"combobox":"textbox";case"search":return element.hasAttribute("list")?"combobox":"searchbox";case"n\
umber":return"spinbutton";default:return null}}case"select":return element.hasAttribute("multiple")||element.size>1?"lis\
tbox":"combobox"}return null}function getExplicitRole(element){var role=element.getAttribute("role");if(role!==null){var explicitRole=role.
trim().split(" ")[0];if(explicitRole.length>0)return explicitRole}return null}var presentationRoles=["presentation","none"];function isElement2(node){return node!==null&&node.nodeType===node.ELEMENT_NODE}
function isHTMLTableCaptionElement(node){return isElement2(node)&&getLocalName(node)==="caption"}function isHTMLInputElement(node){
return isElement2(node)&&getLocalName(node)==="input"}function isHTMLOptGroupElement(node){return isElement2(node)&&getLocalName(
node)==="optgroup"}function isHTMLSelectElement(node){return isElement2(node)&&getLocalName(node)==="select"}function isHTMLTableElement(node){
return isElement2(node)&&getLocalName(node)==="table"}function isHTMLTextAreaElement(node){return isElement2(node)&&getLocalName(
node)==="textarea"}function safeWindow(node){var _ref=node.ownerDocument===null?node:node.ownerDocument,defaultView=_ref.
defaultView;if(defaultView===null)throw new TypeError("no window available");return defaultView}function isHTMLFieldSetElement(node){
return isElement2(node)&&getLocalName(node)==="fieldset"}function isHTMLLegendElement(node){return isElement2(node)&&getLocalName(
node)==="legend"}function isHTMLSlotElement(node){return isElement2(node)&&getLocalName(node)==="slot"}function isSVGElement(node){
return isElement2(node)&&node.ownerSVGElement!==void 0}function isSVGSVGElement(node){return isElement2(node)&&getLocalName(
node)==="svg"}function isSVGTitleElement(node){return isSVGElement(node)&&getLocalName(node)==="title"}function queryIdRefs(node,attributeName){
if(isElement2(node)&&node.hasAttribute(attributeName)){var ids=node.getAttribute(attributeName).split(" "),root=node.getRootNode?
node.getRootNode():node.ownerDocument;return ids.map(function(id){return root.getElementById(id)}).filter(function(element){
return element!==null})}return[]}function hasAnyConcreteRoles(node,roles){return isElement2(node)?roles.indexOf(getRole(
node))!==-1:!1}function asFlatString(s){return s.trim().replace(/\s\s+/g," ")}function isHidden(node,getComputedStyleImplementation){if(!isElement2(
node))return!1;if(node.hasAttribute("hidden")||node.getAttribute("aria-hidden")==="true")return!0;var style=getComputedStyleImplementation(
node);return style.getPropertyValue("display")==="none"||style.getPropertyValue("visibility")==="hidden"}function isControl(node){
return hasAnyConcreteRoles(node,["button","combobox","listbox","textbox"])||hasAbstractRole(node,"range")}function hasAbstractRole(node,role){
if(!isElement2(node))return!1;if(role==="range")return hasAnyConcreteRoles(node,["meter","progressbar","scrollbar","slid\
er","spinbutton"]);throw new TypeError("No knowledge about abstract role '".concat(role,"'. This is likely a bug :("))}function querySelectorAllSubtree(element,selectors){
var elements=array_from_default(element.querySelectorAll(selectors));return queryIdRefs(element,"aria-owns").forEach(function(root){
elements.push.apply(elements,array_from_default(root.querySelectorAll(selectors)))}),elements}function querySelectedOptions(listbox){
return isHTMLSelectElement(listbox)?listbox.selectedOptions||querySelectorAllSubtree(listbox,"[selected]"):querySelectorAllSubtree(
listbox,'[aria-selected="true"]')}function isMarkedPresentational(node){return hasAnyConcreteRoles(node,presentationRoles)}
function isNativeHostLanguageTextAlternativeElement(node){return isHTMLTableCaptionElement(node)}function allowsNameFromContent(node){
return hasAnyConcreteRoles(node,["button","cell","checkbox","columnheader","gridcell","heading","label","legend","link",
"menuitem","menuitemcheckbox","menuitemradio","option","radio","row","rowheader","switch","tab","tooltip","treeitem"])}function isDescendantOfNativeHostLanguageTextAlternativeElement(node){
return!1}function getValueOfTextbox(element){return isHTMLInputElement(element)||isHTMLTextAreaElement(element)?element.
value:element.textContent||""}function getTextualContent(declaration){var content=declaration.getPropertyValue("content");
return/^["'].*["']$/.test(content)?content.slice(1,-1):""}function isLabelableElement(element){var localName=getLocalName(
element);return localName==="button"||localName==="input"&&element.getAttribute("type")!=="hidden"||localName==="meter"||
localName==="output"||localName==="progress"||localName==="select"||localName==="textarea"}function findLabelableElement(element){
if(isLabelableElement(element))return element;var labelableElement=null;return element.childNodes.forEach(function(childNode){
if(labelableElement===null&&isElement2(childNode)){var descendantLabelableElement=findLabelableElement(childNode);descendantLabelableElement!==
null&&(labelableElement=descendantLabelableElement)}}),labelableElement}function getControlOfLabel(label){if(label.control!==
void 0)return label.control;var htmlFor=label.getAttribute("for");return htmlFor!==null?label.ownerDocument.getElementById(
htmlFor):findLabelableElement(label)}function getLabels(element){var labelsProperty=element.labels;if(labelsProperty===null)
return labelsProperty;if(labelsProperty!==void 0)return array_from_default(labelsProperty);if(!isLabelableElement(element))
return null;var document2=element.ownerDocument;return array_from_default(document2.querySelectorAll("label")).filter(function(label){
return getControlOfLabel(label)===element})}function getSlotContents(slot){var assignedNodes=slot.assignedNodes();return assignedNodes.
length===0?array_from_default(slot.childNodes):assignedNodes}function computeTextAlternative(root){var options=arguments.
length>1&&arguments[1]!==void 0?arguments[1]:{},consultedNodes=new SetLike_default,computedStyles2=typeof Map>"u"?void 0:
new Map,window2=safeWindow(root),_options$compute=options.compute,compute=_options$compute===void 0?"name":_options$compute,
_options$computedStyl=options.computedStyleSupportsPseudoElements,computedStyleSupportsPseudoElements=_options$computedStyl===
void 0?options.getComputedStyle!==void 0:_options$computedStyl,_options$getComputedS=options.getComputedStyle,uncachedGetComputedStyle=_options$getComputedS===
void 0?window2.getComputedStyle.bind(window2):_options$getComputedS,_options$hidden=options.hidden,hidden=_options$hidden===
void 0?!1:_options$hidden,getComputedStyle2=function(el,pseudoElement){if(pseudoElement!==void 0)throw new Error("use un\
cachedGetComputedStyle directly for pseudo elements");if(computedStyles2===void 0)return uncachedGetComputedStyle(el);var cachedStyles=computedStyles2.
get(el);if(cachedStyles)return cachedStyles;var style=uncachedGetComputedStyle(el,pseudoElement);return computedStyles2.
set(el,style),style};function computeMiscTextAlternative(node,context){var accumulatedText="";if(isElement2(node)&&computedStyleSupportsPseudoElements){
var pseudoBefore=uncachedGetComputedStyle(node,"::before"),beforeContent=getTextualContent(pseudoBefore);accumulatedText=
"".concat(beforeContent," ").concat(accumulatedText)}var childNodes=isHTMLSlotElement(node)?getSlotContents(node):array_from_default(
node.childNodes).concat(queryIdRefs(node,"aria-owns"));if(childNodes.forEach(function(child){var result=computeTextAlternative2(
child,{isEmbeddedInLabel:context.isEmbeddedInLabel,isReferenced:!1,recursion:!0}),display=isElement2(child)?getComputedStyle2(
child).getPropertyValue("display"):"inline",separator=display!=="inline"?" ":"";accumulatedText+="".concat(separator).concat(
result).concat(separator)}),isElement2(node)&&computedStyleSupportsPseudoElements){var pseudoAfter=uncachedGetComputedStyle(
node,"::after"),afterContent=getTextualContent(pseudoAfter);accumulatedText="".concat(accumulatedText," ").concat(afterContent)}
return accumulatedText.trim()}function useAttribute(element,attributeName){var attribute=element.getAttributeNode(attributeName);
return attribute!==null&&!consultedNodes.has(attribute)&&attribute.value.trim()!==""?(consultedNodes.add(attribute),attribute.
value):null}function computeTooltipAttributeValue(node){return isElement2(node)?useAttribute(node,"title"):null}function computeElementTextAlternative(node){
if(!isElement2(node))return null;if(isHTMLFieldSetElement(node)){consultedNodes.add(node);for(var children=array_from_default(
node.childNodes),i=0;i<children.length;i+=1){var child=children[i];if(isHTMLLegendElement(child))return computeTextAlternative2(
child,{isEmbeddedInLabel:!1,isReferenced:!1,recursion:!1})}}else if(isHTMLTableElement(node)){consultedNodes.add(node);for(var _children=array_from_default(
node.childNodes),_i=0;_i<_children.length;_i+=1){var _child=_children[_i];if(isHTMLTableCaptionElement(_child))return computeTextAlternative2(
_child,{isEmbeddedInLabel:!1,isReferenced:!1,recursion:!1})}}else if(isSVGSVGElement(node)){consultedNodes.add(node);for(var _children2=array_from_default(
node.childNodes),_i2=0;_i2<_children2.length;_i2+=1){var _child2=_children2[_i2];if(isSVGTitleElement(_child2))return _child2.
textContent}return null}else if(getLocalName(node)==="img"||getLocalName(node)==="area"){var nameFromAlt=useAttribute(node,
"alt");if(nameFromAlt!==null)return nameFromAlt}else if(isHTMLOptGroupElement(node)){var nameFromLabel=useAttribute(node,
"label");if(nameFromLabel!==null)return nameFromLabel}if(isHTMLInputElement(node)&&(node.type==="button"||node.type==="s\
ubmit"||node.type==="reset")){var nameFromValue=useAttribute(node,"value");if(nameFromValue!==null)return nameFromValue;
if(node.type==="submit")return"Submit";if(node.type==="reset")return"Reset"}var labels=getLabels(node);if(labels!==null&&
labels.length!==0)return consultedNodes.add(node),array_from_default(labels).map(function(element){return computeTextAlternative2(
element,{isEmbeddedInLabel:!0,isReferenced:!1,recursion:!0})}).filter(function(label){return label.length>0}).join(" ");
if(isHTMLInputElement(node)&&node.type==="image"){var _nameFromAlt=useAttribute(node,"alt");if(_nameFromAlt!==null)return _nameFromAlt;
var nameFromTitle=useAttribute(node,"title");return nameFromTitle!==null?nameFromTitle:"Submit Query"}if(hasAnyConcreteRoles(
node,["button"])){var nameFromSubTree=computeMiscTextAlternative(node,{isEmbeddedInLabel:!1,isReferenced:!1});if(nameFromSubTree!==
"")return nameFromSubTree}return null}function computeTextAlternative2(current,context){if(consultedNodes.has(current))return"";
if(!hidden&&isHidden(current,getComputedStyle2)&&!context.isReferenced)return consultedNodes.add(current),"";var labelAttributeNode=isElement2(
current)?current.getAttributeNode("aria-labelledby"):null,labelElements=labelAttributeNode!==null&&!consultedNodes.has(labelAttributeNode)?
queryIdRefs(current,"aria-labelledby"):[];if(compute==="name"&&!context.isReferenced&&labelElements.length>0)return consultedNodes.
add(labelAttributeNode),labelElements.map(function(element){return computeTextAlternative2(element,{isEmbeddedInLabel:context.
isEmbeddedInLabel,isReferenced:!0,recursion:!1})}).join(" ");var skipToStep2E=context.recursion&&isControl(current)&&compute===
"name";if(!skipToStep2E){var ariaLabel=(isElement2(current)&&current.getAttribute("aria-label")||"").trim();if(ariaLabel!==
""&&compute==="name")return consultedNodes.add(current),ariaLabel;if(!isMarkedPresentational(current)){var elementTextAlternative=computeElementTextAlternative(
current);if(elementTextAlternative!==null)return consultedNodes.add(current),elementTextAlternative}}if(hasAnyConcreteRoles(
current,["menu"]))return consultedNodes.add(current),"";if(skipToStep2E||context.isEmbeddedInLabel||context.isReferenced){
if(hasAnyConcreteRoles(current,["combobox","listbox"])){consultedNodes.add(current);var selectedOptions=querySelectedOptions(
current);return selectedOptions.length===0?isHTMLInputElement(current)?current.value:"":array_from_default(selectedOptions).
map(function(selectedOption){return computeTextAlternative2(selectedOption,{isEmbeddedInLabel:context.isEmbeddedInLabel,
isReferenced:!1,recursion:!0})}).join(" ")}if(hasAbstractRole(current,"range"))return consultedNodes.add(current),current.
hasAttribute("aria-valuetext")?current.getAttribute("aria-valuetext"):current.hasAttribute("aria-valuenow")?current.getAttribute(
"aria-valuenow"):current.getAttribute("value")||"";if(hasAnyConcreteRoles(current,["textbox"]))return consultedNodes.add(
current),getValueOfTextbox(current)}if(allowsNameFromContent(current)||isElement2(current)&&context.isReferenced||isNativeHostLanguageTextAlternativeElement(
current)||isDescendantOfNativeHostLanguageTextAlternativeElement(current)){var accumulatedText2F=computeMiscTextAlternative(
current,{isEmbeddedInLabel:context.isEmbeddedInLabel,isReferenced:!1});if(accumulatedText2F!=="")return consultedNodes.add(
current),accumulatedText2F}if(current.nodeType===current.TEXT_NODE)return consultedNodes.add(current),current.textContent||
"";if(context.recursion)return consultedNodes.add(current),computeMiscTextAlternative(current,{isEmbeddedInLabel:context.
isEmbeddedInLabel,isReferenced:!1});var tooltipAttributeValue=computeTooltipAttributeValue(current);return tooltipAttributeValue!==
null?(consultedNodes.add(current),tooltipAttributeValue):(consultedNodes.add(current),"")}return asFlatString(computeTextAlternative2(
root,{isEmbeddedInLabel:!1,isReferenced:compute==="description",recursion:!1}))}function prohibitsNaming(node){return hasAnyConcreteRoles(node,["caption","code","deletion","emphasis","generic","insert\
ion","none","paragraph","presentation","strong","subscript","superscript"])}function computeAccessibleName(root){var options=arguments.
length>1&&arguments[1]!==void 0?arguments[1]:{};return prohibitsNaming(root)?"":computeTextAlternative(root,options)}var CONTROL_ROLES=new Set(["button","checkbox","link","menuitem","menuitemcheckbox","menuitemradio","option","radio","sw\
itch","tab"]),NATIVE_CONTROL_SELECTOR=["button, a[href], summary, select, [onclick], label:has(input[type=radio], input[\
type=checkbox])","input:is([type=button], [type=submit], [type=image], [type=radio], [type=checkbox])"].join(", ");function getLabeledControl(element){
return element.localName==="label"?element.control:null}function isControl2(element){return element.matches(NATIVE_CONTROL_SELECTOR)||
element.hasAttribute("role")&&CONTROL_ROLES.has(getRole(element)??"")||getPageIndex().pointerCursorRoots.has(element)||!!getLabeledControl(
element)?.matches("[type=radio], [type=checkbox]")}function findEnclosingControl(element){return findAncestor(element,isControl2)}
var getCachedVisibleControls=memoizeByElement(()=>{let controls=getPageIndex().elements.filter(element=>isControl2(element)&&
isElementVisible(element)),visible=new Set(controls),hasVisibleLabel=control=>Array.from(control.labels??[]).some(label=>visible.
has(label));return controls.filter(control=>!hasVisibleLabel(control))});function getVisibleControls(){return getCachedVisibleControls(
document.documentElement)}function isEnabled(element){if(element.matches(":disabled, input[readonly], textarea[readonly]\
, [aria-readonly=true]")||getLabeledControl(element)?.matches(":disabled")||getStyle(element).pointerEvents==="none")return!1;
let modal=[...element.ownerDocument.querySelectorAll("dialog:modal")].at(-1);return modal&&!containsNode(modal,element)?
!1:!findAncestor(element,ancestor=>ancestor.matches("[aria-disabled=true], [inert]"))}function hasFocus(element){let focused=getFocusedElement();
return focused!==null&&(containsNode(element,focused)||getLabeledControl(element)===focused)}function getSettingState(element){
let control=getLabeledControl(element)??element;if(control.localName==="select")return control.selectedOptions[0]?.text??
null;if(control.matches("input[type=checkbox]"))return control.checked;if(control.matches("[role=radio], [role=menuitemr\
adio]"))return null;let state=control.getAttribute("aria-checked")??control.getAttribute("aria-pressed");return state===
null?null:state==="true"}function findOptionIndex(element,label){return element.localName!=="select"?-1:[...element.options].
filter(option=>!option.disabled).findIndex(option=>option.text.includes(label))}var ElementReference=class{#element=null;get(){return this.#element?.isConnected?this.#element:null}set(element){this.#element=
element}},knownComposer=new ElementReference,knownTranscriptScroller=new ElementReference,lastPointerTarget=new ElementReference;var PROTOCOL_KEYWORD=/sessionUpdate|jsonrpc|agent_(message|thought)_chunk|tool_call_update|session\/(update|prompt|request_permission)/,
OPEN_JSON_STRING=/\w"?\s*:\s*["'][^"]*$/;function isInProtocolLog(match){let{before,after}=getLineContext(match),preceding=match.
index.text.slice(Math.max(0,match.start-200),match.start);if(!OPEN_JSON_STRING.test(preceding))return/^[^{}]*$/.test(before)&&
PROTOCOL_KEYWORD.test(before);if(PROTOCOL_KEYWORD.test(before+after))return!0;let composer=knownComposer.get();for(let ancestor of getAncestors(
match.element).slice(0,8)){if(containsNode(ancestor,composer))break;if(PROTOCOL_KEYWORD.test(ancestor.textContent??""))return!0}
return!1}function toAlphanumeric(text){return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu,"")}function isPromptEcho(match){
let line=toAlphanumeric(getLineContext(match).line),matchText=toAlphanumeric(match.text);return checkContext.prompts.some(
prompt=>{let promptText=toAlphanumeric(prompt);return promptText.includes(matchText)?findMarkers(prompt).some(marker=>line.
includes(marker))?!0:promptText.includes(line)&&line.length>matchText.length:!1})}var getAncestorSetAndRect=memoizeByElement(
element=>({ancestors:new Set(getAncestors(element)),rect:getRect(element)}));function isInPreview(match){let composer=knownComposer.
get();if(!composer)return!1;let{ancestors:composerAncestors,rect:composerRect}=getAncestorSetAndRect(composer),branch=getAncestors(
match.element).filter(ancestor=>!composerAncestors.has(ancestor)),branchRoot=branch.at(-1);return!branchRoot||getWidth(intersectRects(
getRect(branchRoot),composerRect))>0?!1:branch.some(ancestor=>ancestor.matches("nav, aside, [role=navigation], [role=com\
plementary]")||isControl2(ancestor))}function getExclusionReason(match,{allowPreview}){if(match.unreadableReason)return match.
unreadableReason;let composer=knownComposer.get();return composer&&containsNode(composer,match.element)?"only in the com\
poser":isInProtocolLog(match)?"only in a dump of protocol frames":!allowPreview&&isInPreview(match)?"only in a preview b\
eside the conversation":null}function isShownInPage(match){return getExclusionReason(match,{allowPreview:!0})===null}function isShownInTranscript(match){
return getExclusionReason(match,{allowPreview:!1})===null}function getPrecedingText(node){let text="",current=node;for(let stepCount=0;current&&text.length<MAX_MARKER_CHARS&&stepCount<
MAX_LOOKBEHIND_NODES;stepCount++)current.previousSibling?(current=current.previousSibling,text=(current.textContent??"").
slice(-MAX_MARKER_CHARS)+text):current=stepCount<MAX_EMPTY_LOOKBEHIND_NODES||text?current.parentNode:null;return text}function isMarkerShown(index,marker){
let exactStart=index.text.lastIndexOf(marker),start=exactStart>=0?exactStart:index.text.toLowerCase().lastIndexOf(marker),
match=start>=0?createTextMatch(index,start,start+marker.length):null;return match!==null&&isShownInTranscript(match)}var PaintMonitor=class{paintedMarkers=new Set;lastMarkerPaintTime=-1/0;timestamps=[];announcements=new Set;changedFrameCount=0;lastTextChangeTime=-1/0;previousTextChangeTime=-1/0;hasSameOriginFrames=!1;cost={
ms:0,frames:0};#changeListeners=new Set;#changedNodes=new Set;#hasOtherMutations=!1;#pendingMarkers=new Map;#scannedLengths=new WeakMap;#observedRoots=new WeakSet;#observer=new MutationObserver(
records=>this.#recordMutations(records));#isStarted=!1;install(){let observeRoot=root=>this.#observeRoot(root);observeRoot(
document),addNestedRootListener(observeRoot);let nativeAttachShadow=Element.prototype.attachShadow;Element.prototype.attachShadow=
function(options){let root=nativeAttachShadow.call(this,options);return options.mode==="open"&&observeRoot(root),root}}start(){
this.#isStarted||(this.#isStarted=!0,this.#changedNodes.add(document.documentElement),frameScheduler.start(time=>this.#handleFrame(
time)))}addChangeListener(listener){this.#changeListeners.add(listener)}takeTimestamps(){return this.timestamps.splice(0)}#observeRoot(root){
if(!this.#observedRoots.has(root)){if(this.#observedRoots.add(root),this.#observer.observe(root,{subtree:!0,childList:!0,
characterData:!0,attributes:!0}),this.hasSameOriginFrames||=root!==document&&root.nodeType===Node.DOCUMENT_NODE,this.#isStarted)
for(let child of root.childNodes)this.#changedNodes.add(child);frameScheduler.requestFrame()}}#recordMutations(records){
if(this.#isStarted){frameScheduler.requestFrame();for(let record of records)if(record.type==="characterData")this.#changedNodes.
add(record.target);else if(record.type==="attributes"||record.addedNodes.length===0)this.#hasOtherMutations=!0;else for(let node of record.
addedNodes)this.#changedNodes.add(node)}}#handleFrame(time){invalidateCaches(),(this.#changedNodes.size>0||this.#hasOtherMutations)&&
this.changedFrameCount++,this.#changedNodes.size>0&&(this.previousTextChangeTime=this.lastTextChangeTime,this.lastTextChangeTime=
time),this.#hasOtherMutations=!1;for(let node of this.#changedNodes)this.#scanNode(node,time);for(let listener of this.#changeListeners)
listener(this.#changedNodes,time);this.#changedNodes.clear(),this.#pendingMarkers.size>0&&(this.#recordReadableMarkers(time),
this.cost.ms+=getPageTime()-time,this.cost.frames++),(this.#pendingMarkers.size>0||this.hasSameOriginFrames)&&frameScheduler.
requestFrame()}#scanNode(node,time){let element=isElement(node)?node:getParent(node);if(!element)return;for(let frame of[
element,...element.querySelectorAll("iframe")]){let frameDocument=getFrameDocument(frame);frameDocument&&this.#observeRoot(
frameDocument)}let fullText=node.textContent??"",scannedLength=isTextNode(node)&&fullText.length>MIN_INCREMENTAL_SCAN_CHARS?
Math.min(this.#scannedLengths.get(node)??0,fullText.length):0;this.#scannedLengths.set(node,fullText.length);let text=fullText.
slice(Math.max(0,scannedLength-RESCAN_OVERLAP_CHARS)),markers=findMarkers(scannedLength===0?getPrecedingText(node)+text:
text);if(text.trim()&&isInLiveRegion(element)){for(let marker of markers)this.announcements.add(marker);this.announcements.
add(text.slice(0,MAX_ANNOUNCEMENT_CHARS))}for(let marker of markers){if(this.paintedMarkers.has(marker))continue;let container=text.
toLowerCase().includes(marker)?element:getBlockAncestor(getParent(element)??element),pending=this.#pendingMarkers.get(container)?.
markers??new Set;this.#pendingMarkers.set(container,{markers:pending.add(marker),changeTime:time})}}#recordReadableMarkers(time){
for(let[element,{markers,changeTime}]of this.#pendingMarkers){for(let marker of markers)this.paintedMarkers.has(marker)&&
markers.delete(marker);if(markers.size===0||time-changeTime>PENDING_MARKER_TIMEOUT_MS||!element.isConnected){this.#pendingMarkers.
delete(element);continue}if(!getBlockAncestor(element).checkVisibility())continue;let index=buildTextIndex(element);for(let marker of markers)
isMarkerShown(index,marker)&&(this.paintedMarkers.add(marker),this.lastMarkerPaintTime=time,this.timestamps.push([marker,
time]),markers.delete(marker));markers.size===0&&this.#pendingMarkers.delete(element)}}},paintMonitor=new PaintMonitor;var NAME_OPTIONS={getComputedStyle:getStyle,computedStyleSupportsPseudoElements:!1};function getNormalizedAttribute(element,name){
return normalizeWhitespace(element?.getAttribute(name)??"")}function getNameFromContent(element){return getRenderedText(
element)||getNormalizedAttribute(element.querySelector("img[alt]"),"alt")||normalizeWhitespace(element.querySelector("sv\
g title")?.textContent??"")||getNormalizedAttribute(element.querySelector("[aria-label]"),"aria-label")}var getAccessibleName=memoizeByElement(
element=>{let name=normalizeWhitespace(computeAccessibleName(element,NAME_OPTIONS)),tooltip=getNormalizedAttribute(element,
"title");if(name&&name!==tooltip)return name;let isField=element.matches("input, textarea, select, [role=textbox]")||element.
isContentEditable;return getNormalizedAttribute(element,"aria-label")||(isField?"":getNameFromContent(element))||tooltip||
getNormalizedAttribute(element,"placeholder")||getNormalizedAttribute(element,"aria-placeholder")});function isUnnamed(element){
return!/\p{L}/u.test(getAccessibleName(element))}var getCaptions=memoizeByElement(element=>{let host=element.getRootNode().
host,attributes=[element,host].flatMap(owner=>[owner?.getAttribute("title"),owner?.getAttribute("aria-label")]);return[getAccessibleName(
element),getRenderedText(element),...attributes].flatMap(caption=>caption||[])});function getIconKeywords(element){return[
element,...element.querySelectorAll("svg, use, i, img, span")].flatMap(part=>["id","class","name","href","data-icon","da\
ta-testid"].map(name=>part.getAttribute(name))).join(" ").replace(/([a-z])([A-Z])/g,"$1 $2").replace(/[^a-z]+/gi," ")}function describeElement(element){
let name=getAccessibleName(element);return`<${element.localName}>${name?` ${quoteTruncated(name,ELEMENT_NAME_QUOTE_CHARS)}`:
""}`}function isTextField(element){return element.localName==="input"?/^(text|search|email|url|tel|number|password)$/.test(element.
type):element.isContentEditable&&!getParent(element)?.isContentEditable||element.matches("textarea, [role=textbox]")||!!Reflect.
get(element,"editContext")}function getVisibleEditorElement(field){if(isElementVisible(field)||field.matches("input, [ar\
ia-hidden=true]"))return field;let ancestors=getAncestors(field).slice(1);if(!(getWidth(getRect(field))<20||ancestors.slice(
0,2).some(wrapper=>wrapper.offsetWidth<20)))return field;let isEditor=element=>element.offsetWidth>100&&element.offsetHeight<
400&&isElementVisible(element);return ancestors.slice(0,4).find(isEditor)??field}function getVisibleFields(){return getPageIndex().
elements.filter(element=>isTextField(element)&&isElementVisible(getVisibleEditorElement(element)))}function getFieldValue(field){
return"value"in field&&typeof field.value=="string"?field.value:buildTextIndex(field).segments.some(({element,node})=>node.
data.trim()&&(element.isContentEditable||!field.isContentEditable))?field.innerText.replace(/\u00a0/g," ").replace(/[\u200b\ufeff]/g,
""):""}var DomSnapshot=class{#texts=new WeakMap;#controlNames=new WeakMap;#elements=new WeakSet;isCaptured=!1;capture(){let{segments,
elements}=getPageIndex();this.isCaptured=!0,this.#texts=new WeakMap(segments.map(({node})=>[node,node.data])),this.#controlNames=
new WeakMap(getVisibleControls().map(control=>[control,getAccessibleName(control)])),this.#elements=new WeakSet(elements)}hasText(node){
return this.#texts.get(node)===node.data}hasControl(control){return this.#controlNames.has(control)&&this.#controlNames.
get(control)===getAccessibleName(control)}hasElement(element){return this.#elements.has(element)}},turnStartSnapshot=new DomSnapshot,
preScrollSnapshot=new DomSnapshot;function isInComposerColumn(match){let composer=knownComposer.get();if(!composer)return!0;let{left,right}=getRect(composer),
column={...match.rect,left:left-80,right:right+80};return getWidth(intersectRects(column,getRect(match.element)))>0}function searchText(text,exact=!1){
let markers=findMarkers(text),isAgentText=checkContext.agentTexts.includes(text),isReply=markers.some(marker=>checkContext.
replyMarkers.includes(marker)),isPrompt=checkContext.prompts.some(prompt=>markers.length>0?markers.some(marker=>prompt.includes(
marker)):!isAgentText&&prompt.replace(/ \S+$/,"")===text),isMessage=isReply||isPrompt,getReason=match=>{let reason=getExclusionReason(
match,{allowPreview:!isMessage});return reason||markers.length>0?reason:!isPrompt&&isPromptEcho(match)?"only in the echo\
 of the prompt":isAgentText&&turnStartSnapshot.hasText(match.node)?"only in text that was there before the prompt":null},
shown=[],exclusionReasons=[];for(let match of findMatches(createTextPattern(text,exact))){let reason=getReason(match);reason?
exclusionReasons.push(reason):shown.push(match)}let inColumn=isMessage?shown.filter(isInComposerColumn):[];return{shown:inColumn.
length>0?inColumn:shown,exclusionReasons}}function findShownText(text,exact=!1){return searchText(text,exact).shown}function findShownMarkers(maxCount=1/0){
let{pattern}=checkContext.markers,shown=[];for(let match of pattern?iterateMatchesInReverse(pattern):[])if(isShownInTranscript(
match)&&shown.push(match),shown.length>=maxCount)break;return shown.reverse()}function findTextInDom(text){let lowerCaseText=text.
toLowerCase(),attributeMatch=null,queue=[document.documentElement];for(let element of queue){let attribute=[...element.attributes].
find(({value})=>value.toLowerCase().includes(lowerCaseText));attribute&&(attributeMatch??={element,attributeName:attribute.
name});for(let child of getChildNodes(element))if(isElement(child))queue.push(child);else if(child.nodeValue?.toLowerCase().
includes(lowerCaseText)&&!PROTOCOL_KEYWORD.test(child.nodeValue))return{element}}return attributeMatch}function selectFirstNonEmpty(...tiers){return tiers.find(tier=>tier.length>0)??[]}function filterClosestInTree(candidates,anchors){
if(anchors.length===0)return candidates;let subtrees=candidates.map(candidate=>anchors.map(anchor=>getCommonAncestor(candidate,
anchor)).reduce((smallest,subtree)=>containsNode(smallest,subtree)?subtree:smallest));return candidates.filter((_,index)=>!subtrees.
some(other=>other!==subtrees[index]&&containsNode(subtrees[index],other)))}function filterClosestToText(candidates,text){
let anchors=findShownText(text).map(({element})=>element);return filterClosestInTree(candidates,anchors)}function filterWithinDistance(candidates,rect,maxDistancePx){
return candidates.filter(candidate=>getDistance(getRect(candidate),rect)<=maxDistancePx)}function normalizeCaption(text){
return normalizeWhitespace(text).toLowerCase()}function filterByCaption(candidates,text){let expected=normalizeCaption(text),
captions=candidates.map(candidate=>getCaptions(candidate).map(normalizeCaption)),exactMatches=candidates.filter((_,index)=>captions[index].
includes(expected));if(exactMatches.length>0)return exactMatches;let pattern=new RegExp(`(?<![\\p{L}\\p{N}])${createTextPattern(
text).source}(?![\\p{L}\\p{N}])`,"iu");return candidates.filter((_,index)=>captions[index].some(caption=>pattern.test(caption)))}
function hasKeywordCaption(control,keywords){return getCaptions(control).some(caption=>caption.length<80&&keywords.test(
caption))}function filterByKeywords(controls,keywords){return filterInnermost(controls.filter(control=>hasKeywordCaption(
control,keywords)))}function filterByIcon(controls,keywords){return controls.filter(control=>isUnnamed(control)&&keywords.
test(getIconKeywords(control)))}function shareSubtreeWithoutComposer(first,second,composer=knownComposer.get()){return!containsNode(
getCommonAncestor(first,second),composer)}function filterInSameGroup(controls,anchor){let siblings=controls.filter(control=>control!==
anchor&&shareSubtreeWithoutComposer(control,anchor));return filterClosestInTree(siblings,[anchor])}function findBySelector(selector){let elements=getPageIndex().elements.filter(element=>element.matches(selector)),visible=elements.
filter(isElementVisible);return visible.length>0?visible:elements.filter(element=>[...element.children].filter(isElement).
some(isElementVisible))}function findByText(text){let controls=filterInnermost(filterByCaption([...getVisibleControls(),
...getVisibleFields()],text));if(controls.length>0)return controls;let selects=getVisibleControls().filter(control=>findOptionIndex(
control,text)>=0);if(selects.length>0)return selects;let pattern=createTextPattern(text),containers=findReadableMatches(
text).map(({element})=>findEnclosingControl(element)??findAncestor(element,ancestor=>getRenderedText(ancestor).search(pattern)>=
0)??element),exactMatches=containers.filter(container=>normalizeCaption(getRenderedText(container))===normalizeCaption(text));
return filterInnermost(selectFirstNonEmpty(exactMatches,containers))}function findExplicitTarget({css,text}){if(!css)return text?
findByText(text):[];let elements=findBySelector(css);return text?filterInnermost(filterByCaption(elements,text)):elements}
function filterInsideRoot(elements){let{root:rootTarget}=checkContext.configuredTargets;if(!rootTarget)return elements;let roots=findExplicitTarget(
rootTarget);return elements.filter(element=>roots.some(root=>containsNode(root,element)))}var KEYWORDS={composer:/\b(message|ask|prompt|chat|reply|say|send|type|write|tell|describe|talk|agent|assistant|anything|help|task)/i,
composerClass:/\b(composer|prompt|chat|message)\b/i,notComposer:/\b(search|filter|find|rename|title|url|address|password|token|api key|user ?name|e-?mail|directory|folder|terminal|system prompt)\b/i,
send:/^\W*(send|submit|ask|go|post)\b(?! (feedback|again))|^[↑➤➔→⏎↵⬆]\W*$/iu,sendIcon:/\b(send|submit|paper ?plane|arrow up)\b/i,
stop:/^\W*(stop|interrupt|abort|halt)\b(?! (all|record|dictat|listen|server|kernel|the kernel))|^\W*cancel( (the )?(generat|response|turn|run|prompt|request|reply)\w*)?\W*$|^[■◼⏹▪]\W*$/iu,
stopIcon:/\b(stop|square|abort|interrupt)\b/i,jump:/\b(latest|newest|bottom|(scroll|jump|go) (down|to (the )?(end|last|present))|(new|unread|last) (message|text|output|content|activity)s?|follow|resume (auto-?)?scroll\w*)\b|[↓⬇⇣]/iu,
jumpIcon:/\b(bottom|jump|latest|arrow down|down arrow|chevrons? down)\b/i,notJump:/\b(copy|edit|retry|regenerate|delete|share|like|dislike|top|stop|cancel|send|more|download|reply)\b/i,
copyIcon:/\b(copy|clipboard)\b/i,allow:/\b(allow|approve|accept|permit|grant|yes|proceed|run|ok|check)\b|[✓✔👍]/iu,
reject:/\b(reject|deny|decline|refuse|block|disallow|no|never|don['’]?t|do not|skip)\b|[✕✗✘×👎]/iu,always:/\b(always|never|all|session|remember|forever|ask again)\b/i,
command:/^\W*(revert|undo|redo|delete|remove|discard|apply|restore|reset|roll ?back|retry|re-?run|regenerate|commit|push|merge|archive|clear|kill|fork|share)\b/i,
reveal:/\b(expand|show|view|details?|more|output|diff|result|steps?|tools?|calls?|actions?|thought|thinking|reasoning|worked|plan|tasks?|to-?dos?|options)\b|[▸▶›⌄▾]/iu},
CONTROL_CAPTIONS={new_chat:/^\W*(new|start( a)?( new)?|create( a)?( new)?) (chat|conversation|session|thread|task)\b/i,history:/^\W*((open|show|toggle) )?(the )?((chat|saved|past|recent|previous) )?(history|chats|conversations|sessions|threads)\b/i,
copy:/^\W*copy\b/i,again:/\b(ask again|edit and resend|reuse prompt|restore prompt)\b/i,auto_approve:/\b(auto[- ]?(approve|allow|accept)|yolo|bypass permissions)/i,
submit:/^\W*(submit|confirm|done|answer|respond|accept|continue|apply|ok|send answers?)\b/i,next:/^\W*next\b/i,back:/^\W*(back|previous)\b/i,
skip:/^\W*(skip|decline)\b(?! to)/i,dismiss:/^\W*(dismiss|cancel|close)\b|^[✕×]$/iu,other:/^[\W\d]*other\b/i,collapse:/^\W*(collapse|minimi[sz]e|expand)\b/i,
discuss:/\b(chat about|discuss)\b/i};function isLoginPage(){let fields=getVisibleFields();return fields.some(field=>field.matches("input[type=password]"))&&fields.
every(field=>field.localName==="input")}function scoreComposer(field,sendButtons){let placeholders=[field,...field.querySelectorAll(
"[data-placeholder]")].flatMap(element=>["placeholder","aria-placeholder","data-placeholder"].map(name=>element.getAttribute(
name))),captions=[...getCaptions(field),...placeholders].join(" "),isSingleLine=field.localName==="input";if(isSingleLine&&
field.type!=="text"||field.matches("[role=searchbox], input[readonly], [role=search] *, search *"))return null;let hasComposerCaption=KEYWORDS.
composer.test(captions);if(KEYWORDS.notComposer.test(captions)&&(isSingleLine||!hasComposerCaption))return null;let rect=getRect(
getVisibleEditorElement(field)),score=isSingleLine?0:1;return(hasComposerCaption||KEYWORDS.composerClass.test(getIconKeywords(
field)))&&(score+=2),filterWithinDistance(sendButtons,rect,120).length>0&&(score+=2),score}function discoverComposers(){
if(isLoginPage())return[];let fields=filterInnermost(filterInsideRoot(getVisibleFields())).filter(field=>field.isContentEditable||
!field.matches("[role=textbox][contenteditable=false], [aria-readonly=true]")),sendButtons=(fields.length>1?getVisibleControls():
[]).filter(control=>getCaptions(control).some(caption=>KEYWORDS.send.test(caption))),scored=fields.flatMap(field=>{let score=scoreComposer(
field,sendButtons);return score===null?[]:[{field,score}]}),maxScore=Math.max(...scored.map(({score})=>score)),candidates=scored.
filter(({score})=>score>=maxScore-1).map(({field})=>field);return maxScore>=2?selectFirstNonEmpty(candidates.filter(isEnabled),
candidates):candidates}function findConfiguredComposers(target){let containers=findExplicitTarget(target),fields=getVisibleFields().
filter(field=>containers.some(container=>containsNode(container,field)));return filterInnermost(filterInsideRoot(fields))}
function resolveComposers(){let known=knownComposer.get();if(known&&checkContext.prompts.length>0&&isElementVisible(getVisibleEditorElement(
known)))return[known];let configured=checkContext.configuredTargets.composer,candidates=configured?findConfiguredComposers(
configured):discoverComposers();return candidates.length===1&&knownComposer.set(candidates[0]),candidates}function findComposerElement(){
let[composer]=resolveComposers();return composer?getVisibleEditorElement(composer):null}function filterClosestToComposer(candidates){
let composer=findComposerElement();return composer?filterClosestInTree(candidates,[composer]):candidates}function findControlsNearComposer(){
let composer=findComposerElement();return composer?filterWithinDistance(getVisibleControls(),getRect(composer),150):[]}function findVerticalScroller(element){let containers=getClipContainers(element).filter(({rect})=>getHeight(rect)>80);return containers.
find(({scrolls})=>scrolls.y)??containers.find(({element:element2})=>element2.scrollHeight>element2.clientHeight+80)}function findMarkerScroller(){
let containers=findShownMarkers(40).flatMap(({element})=>findVerticalScroller(element)??[]);return[...Map.groupBy(containers,
({element})=>element).values()].sort((first,second)=>second.length-first.length)[0]?.at(-1)}function resolveTranscriptContainer(){
let known=knownTranscriptScroller.get(),container=findMarkerScroller()??(known?getClipContainers(known).find(({element})=>element===
known):void 0);return knownTranscriptScroller.set(container?.element??null),container}function findCenterMarker(){let container=resolveTranscriptContainer();
if(!container)return;let{top:top2,bottom}=getScrollport(container),getOffset=({rect})=>Math.abs(rect.top-(top2+bottom)/2);
return findShownMarkers().filter(({element,rect})=>rect.top>=top2&&rect.bottom<=bottom&&!staysFixedOnScroll(element,container)).
sort((first,second)=>getOffset(first)-getOffset(second)).at(0)}function discoverFormFields(label){let composer=resolveComposers().at(0)??null,fields=[...getVisibleFields(),...getVisibleControls().
filter(control=>control.matches("select, label, input, [role=checkbox], [role=switch]"))].filter(field=>field!==composer),
labelElements=findReadableMatches(label).map(({element})=>element),addedFields=fields.filter(field=>!turnStartSnapshot.hasElement(
field)),adjacentFields=filterClosestInTree(addedFields,labelElements).filter(field=>labelElements.some(element=>shareSubtreeWithoutComposer(
field,element,composer))),candidates=filterInnermost(selectFirstNonEmpty(filterByCaption(fields,label),adjacentFields));
return selectFirstNonEmpty(candidates.filter(isTextField),candidates)}function discoverStopControls(){let named=filterByKeywords(filterInsideRoot(getVisibleControls()),KEYWORDS.stop),nearComposer=findControlsNearComposer(),
namedNearComposer=named.filter(control=>nearComposer.includes(control)),candidates=selectFirstNonEmpty(namedNearComposer.
filter(control=>!/cancel/i.test(getAccessibleName(control))),namedNearComposer,filterByIcon(nearComposer,KEYWORDS.stopIcon),
named.filter(control=>!turnStartSnapshot.hasControl(control)&&!/^\W*cancel\W*$/i.test(getAccessibleName(control))));return filterClosestToComposer(
candidates)}function discoverJumpControls(){let container=resolveTranscriptContainer();if(!container)return[];let onScreen=filterWithinDistance(
getVisibleControls(),getScrollport(container),60).filter(control=>getWidth(getOnScreenRect(control))>0&&!hasMarker(getAccessibleName(
control))),named=filterByKeywords(onScreen,KEYWORDS.jump),appeared=filterInnermost(onScreen.filter(control=>!preScrollSnapshot.
hasControl(control)&&staysFixedOnScroll(control,container))),unidentified=appeared.filter(control=>!KEYWORDS.notJump.test(
getCaptions(control).join(" "))&&!discoverStopControls().includes(control)),arrows=filterInnermost(filterByIcon(onScreen,
KEYWORDS.jumpIcon));return selectFirstNonEmpty(named.filter(control=>appeared.includes(control)),unidentified.length===1&&
isUnnamed(unidentified[0])?unidentified:[],named,unidentified,arrows.filter(control=>staysFixedOnScroll(control,container)&&
!control.matches("[aria-expanded], [aria-haspopup], [role=combobox]")))}var PERSISTENT_CONTROLS=new Set(["new_chat","history","auto_approve"]);function discoverNamedControls(name){let controls=getVisibleControls(),
named=filterByKeywords(controls,CONTROL_CAPTIONS[name]);if(name==="copy")return selectFirstNonEmpty(named,filterByIcon(controls,
KEYWORDS.copyIcon));if(PERSISTENT_CONTROLS.has(name))return filterClosestToComposer(named).slice(0,1);let added=named.filter(
control=>!turnStartSnapshot.hasControl(control)&&!discoverStopControls().includes(control)),selected=name==="submit"?lastPointerTarget.
get():null;return selected?selectFirstNonEmpty(filterInSameGroup(added,selected),added):added}function discoverConversationEntries(){
let container=resolveTranscriptContainer(),entries=getVisibleControls().filter(control=>getCaptions(control).some(hasMarker));
return filterInnermost(entries.filter(entry=>!container||staysFixedOnScroll(entry,container)))}function findPermissionOption(choice,near){let requests=checkContext.permissionRequests.filter(({titleTexts})=>!near||titleTexts.
some(text=>text.includes(near)||near.includes(text)));for(let request of requests)for(let key of["name","id","kind"]){let option=request.
options.find(candidate=>candidate[key]===choice);if(option)return{request,option}}return null}function findTitleElements(request){
return request.titleTexts.flatMap(text=>findShownText(text)).map(({element})=>element)}function inferOptionKind(control){
let captions=getCaptions(control).join(" ").replaceAll("_"," ");if(captions.length>160||hasMarker(captions))return null;
let text=/\p{L}{2}|[✓✔✕✗✘×👍👎]/u.test(captions)?captions:getIconKeywords(control).replace(/\b(x|xmark|close)\b/g,
"no"),scope=KEYWORDS.always.test(text)?"always":"once";return KEYWORDS.reject.test(text.replace(/(don['’]?t|do not|never) ask.*/i,
""))?`reject_${scope}`:KEYWORDS.allow.test(text)?`allow_${scope}`:null}function classifyControls(controls){let classified=controls.
map(control=>({control,kind:inferOptionKind(control)}));if(classified.some(({kind})=>kind?.startsWith("reject")))return classified;
let allowControls=classified.filter(({kind})=>kind).map(({control})=>control);return classified.map(({control,kind})=>{let isCancel=getCaptions(
control).some(caption=>CONTROL_CAPTIONS.dismiss.test(caption));return{control,kind:isCancel&&filterInSameGroup(allowControls,
control).length>0?"reject_once":kind}})}function showsAgentLabels(request){return checkContext.permissionRequests.filter(
other=>other.isOpen||other===request).flatMap(({options})=>options).some(({name})=>hasMarker(name)&&filterByCaption(getVisibleControls(),
name).length>0)}function findRelabeledControls(request,option){if(showsAgentLabels(request))return[];let isAllow=option.
kind.startsWith("allow"),configured=checkContext.configuredTargets[isAllow?"allow":"reject"];if(configured&&option.kind.
endsWith("_once"))return findExplicitTarget(configured);if(request.options.find(({kind})=>kind===option.kind)!==option)return[];
let controls=getVisibleControls(),titleElements=turnStartSnapshot.isCaptured?[]:findTitleElements(request),mayBelongToRequest=control=>turnStartSnapshot.
isCaptured?!turnStartSnapshot.hasControl(control):titleElements.some(title=>shareSubtreeWithoutComposer(control,title)),
classified=classifyControls(controls.filter(mayBelongToRequest)),candidates=classified.filter(({kind})=>kind===option.kind).
map(({control})=>control),oppositePrefix=isAllow?"reject":"allow";if(!request.options.some(({kind})=>kind.startsWith(oppositePrefix)))
return candidates;let opposites=classified.filter(({kind})=>kind?.startsWith(oppositePrefix)).map(({control})=>control);
return candidates.filter(candidate=>filterWithinDistance(opposites,getRect(candidate),600).some(opposite=>{let card=getCommonAncestor(
candidate,opposite);return controls.filter(control=>containsNode(card,control)).length<=10}))}function filterByRequest(controls,request){
let ownTitles=findTitleElements(request),otherTitles=checkContext.permissionRequests.filter(other=>other.isOpen&&other!==
request&&other.titleTexts[0]!==request.titleTexts[0]).flatMap(findTitleElements),ownControls=controls.filter(control=>{let closestTitles=filterClosestInTree(
[...ownTitles,...otherTitles],[control]);return closestTitles.length===0||ownTitles.some(title=>closestTitles.includes(title))});
return filterClosestInTree(ownControls,ownTitles)}function findLabeledControls(request,option){let[marker]=findMarkers(option.
name),controls=filterInnermost(filterByCaption(getVisibleControls(),marker??option.name));if(marker)return controls;let longerOptions=request.
options.filter(({name})=>name.length>option.name.length);return controls.filter(control=>!turnStartSnapshot.hasControl(control)&&
!longerOptions.some(({name})=>filterByCaption([control],name).length>0))}function discoverPermissionControls(choice,near){
let found=findPermissionOption(choice,near);if(!found)return[];let{request,option}=found,[marker]=findMarkers(option.name),
selects=getPageIndex().elements.filter(element=>findOptionIndex(element,option.name)>=0&&isElementVisible(element)),labeled=selectFirstNonEmpty(
selects,findLabeledControls(request,option)),controls=labeled.length>0?labeled:filterInnermost(findRelabeledControls(request,
option));if(controls.length===0&&marker&&request.isOpen)return filterInnermost(findShownText(marker).map(({element})=>element));
let candidates=selectFirstNonEmpty(controls.filter(isEnabled),controls);return marker&&labeled.length>0?candidates:filterByRequest(
candidates,request)}function discoverSendControls(){let controls=findControlsNearComposer().filter(control=>!hasKeywordCaption(control,KEYWORDS.
stop)&&getSettingState(control)===null),form=findComposerElement()?.closest("form"),unnamed=filterInnermost(controls.filter(
isUnnamed)),candidates=selectFirstNonEmpty(filterByKeywords(controls,KEYWORDS.send),controls.filter(control=>form?.contains(
control)&&control.matches("[type=submit]")),filterByIcon(unnamed,KEYWORDS.sendIcon),unnamed);if(candidates.length>0)return filterClosestToComposer(
candidates);let closest=filterClosestToComposer(filterInnermost(controls));return closest.length===1?closest:[]}var DISCOVERY_STRATEGIES={root:()=>[document.documentElement],send:discoverSendControls,stop:discoverStopControls,jump:discoverJumpControls,
conversation:discoverConversationEntries,transcript:()=>[resolveTranscriptContainer()?.element??[]].flat(),allow:()=>discoverPermissionControls(
"allow_once"),reject:()=>discoverPermissionControls("reject_once"),reveal:()=>[]};function findUiControls(name){let configured=checkContext.
configuredTargets[name];return configured?findExplicitTarget(configured).map(element=>findEnclosingControl(element)??element):
DISCOVERY_STRATEGIES[name]?.()??discoverNamedControls(name)}function belongsOnlyToText(control,text){let otherMarkers=findShownMarkers().
filter(match=>!text.includes(match.text));return findShownText(text).map(({element})=>getCommonAncestor(control,element)).
some(subtree=>!otherMarkers.some(({element})=>containsNode(subtree,element)))}function findCandidates(target){let{ui,choice,
field,near}=target;if(choice)return discoverPermissionControls(choice,near);if(ui==="composer")return resolveComposers();
let candidates;return field?candidates=discoverFormFields(field):ui?candidates=findUiControls(ui):candidates=findExplicitTarget(
target),near&&(candidates=filterClosestToText(candidates,near)),near&&ui==="copy"&&(candidates=candidates.filter(control=>belongsOnlyToText(
control,near))),candidates.length>1?selectFirstNonEmpty(candidates.filter(isEnabled),candidates):candidates}function describeTarget({
ui,choice,field,css,text}){return choice?`a control for the option ${quoteTruncated(choice)}`:field?`the field ${quoteTruncated(
field)}`:ui==="composer"?"the composer":ui==="jump"?"a control that returns to the newest text":ui?`the ${ui.replace("_",
" ")} control`:[css&&`\`${css}\``,text&&quoteTruncated(text)].filter(Boolean).join(" with ")}var GENERATED_ID=/\d{3}|[:«]/;function getSimpleSelectors(element){let{id,localName,classList}=element;return[...id&&!GENERATED_ID.
test(id)?[`#${CSS.escape(id)}`]:[],...["data-testid","name","aria-label","placeholder"].flatMap(name=>{let value=element.
getAttribute(name);return value?[`${localName}[${name}=${JSON.stringify(value)}]`]:[]}),...[...classList].map(name=>`${localName}\
.${CSS.escape(name)}`)]}function getNthChildSelector(element){return`${element.localName}:nth-child(${[...element.parentNode?.
children??[]].indexOf(element)+1})`}function isUniqueSelector(selector){return getPageIndex().elements.filter(element=>element.
matches(selector)).length===1}function generateSelector(element){let ownSelectors=getSimpleSelectors(element),ancestors=getAncestors(
element).filter(ancestor=>ancestor.getRootNode()===element.getRootNode()),descendantSelectors=ancestors.slice(1).flatMap(
getSimpleSelectors).flatMap(outer=>[...ownSelectors,element.localName].map(inner=>`${outer} ${inner}`));return[...ownSelectors,
...descendantSelectors.slice(0,MAX_DESCENDANT_SELECTORS)].find(isUniqueSelector)??ancestors.reverse().map(getNthChildSelector).
join(" > ")}function explainMissingTarget(target){if(target.ui==="composer"&&isLoginPage())return"the page is a login page; log in w\
ith `app.cookies`, `app.storage`, a token in `app.url`, or steps under `open`";let configured=target.ui&&checkContext.configuredTargets[target.
ui];if(configured)return`nothing shown matches \`ui.${target.ui}\`, ${describeTarget(configured)}`;if(target.ui==="compo\
ser"){let{text}=getPageIndex();return`the page has no composer, and ${text.trim()?`reads ${quoteTruncated(text)}`:"is bl\
ank"}; add the steps that lead to it under \`open\`, or name it as \`ui.composer\``}let isDiscovered=!!(target.choice||target.
ui),names=getVisibleControls().filter(control=>!isDiscovered||!turnStartSnapshot.hasControl(control)).map(getAccessibleName).
filter(Boolean).map(name=>quoteTruncated(name,CONTROL_LIST_QUOTE_CHARS));return names.length===0?"there is none":`there \
is none; ${isDiscovered?"the controls added during the turn":"the page's controls"} are ${[...new Set(names)].slice(-MAX_LISTED_CONTROLS).
join(", ")}`}function explainAmbiguousTarget(target,candidates){let permissionKey=target.choice?.startsWith("allow")?"al\
low":"reject",key=target.choice?permissionKey:target.ui,lines=candidates.slice(0,MAX_LISTED_CANDIDATES).map((element,index)=>{
let selector=`{ css: ${JSON.stringify(generateSelector(element))} }`;return`
  ${index+1}. ${describeElement(element)}: ${key?`ui: { ${key}: ${selector} }`:selector}`});return`${candidates.length} \
candidates, numbered in the screenshot; select one with one of these lines:${lines.join("")}`}function locateTarget(target){
let candidates=findCandidates(target);if(candidates.length===1)return{element:candidates[0]};let expected=describeTarget(
target);return candidates.length===0?{failure:{passed:!1,isMissing:!0,expected,actual:()=>explainMissingTarget(target)}}:
{failure:{passed:!1,isInconclusive:!0,expected,actual:()=>explainAmbiguousTarget(target,candidates),rects:candidates.slice(
0,MAX_LISTED_CANDIDATES).map(element=>getRect(getVisibleEditorElement(element)))}}}function evaluateOnTarget(target,evaluate){
let located=locateTarget(target);return"failure"in located?located.failure:{rects:[getRect(located.element)],...evaluate(
located.element,describeTarget(target))}}function createSuccess(value){return{passed:!0,expected:"",value}}function mapValue(evaluate,convert){
return()=>{let{value,...result}=evaluate();return value===void 0?result:{...result,value:convert(value)}}}function isSidebar(rect,column){return getHeight(rect)>innerHeight*.5&&(rect.right<=column.left||rect.left>=column.right)}
function findChatRegion(){let anchors=[...resolveComposers().map(getVisibleEditorElement),...findShownMarkers(20).map(({
element})=>element)];if(anchors.length===0)return{root:document.body,includesElement:()=>!0};let container=resolveTranscriptContainer(),
column=unionRects([...anchors.map(anchor=>getRect(getBlockAncestor(anchor))),...container&&container.element!==document.
scrollingElement?[container.rect]:[]]),[configuredRoot]=checkContext.configuredTargets.root?findCandidates({ui:"root"}):
[],includesElement=element=>{let rect=getRect(element);return getWidth(rect)===0?!0:rect.left<column.right+120&&rect.right>
column.left-120&&!isSidebar(rect,column)};return{root:configuredRoot??anchors.reduce(getCommonAncestor),includesElement}}var POPUP_TRIGGER_SELECTOR="[aria-haspopup]:not([aria-haspopup=false]), [role=combobox]";function getDisclosureState(control){
if(control.localName==="summary")return getParent(control)?.hasAttribute("open")?"expanded":"collapsed";let expanded=control.
getAttribute("aria-expanded");return expanded==="true"?"expanded":expanded==="false"?"collapsed":void 0}function mayHaveSideEffect(control){
if(control.matches("a[href], label, input, select, [role=radio], [role=option]"))return!0;let caption=getCaptions(control).
join(" "),optionLabels=checkContext.permissionRequests.flatMap(({options})=>options.map(({name})=>name)),promptMarkers=checkContext.
prompts.flatMap(findMarkers);return[...optionLabels,...promptMarkers].some(text=>caption.includes(text))?!0:hasMarker(caption)?
!1:[KEYWORDS.allow,KEYWORDS.reject,KEYWORDS.stop,KEYWORDS.jump,CONTROL_CAPTIONS.copy].some(keywords=>keywords.test(caption))}
function isCommand(control,agentWords){return getCaptions(control).flatMap(caption=>KEYWORDS.command.exec(caption)?.[1].
toLowerCase()??[]).some(verb=>!agentWords.includes(verb))}function isDeclaredDisclosure(control){if(getDisclosureState(control)!==
"collapsed"||control.matches(POPUP_TRIGGER_SELECTOR))return!1;let{root,includesElement}=findChatRegion();return containsNode(
root,control)&&includesElement(control)}function findClosedDetailsAround(text){let location=findTextInDom(findMarkers(text)[0]??
text);return!location||location.attributeName?[]:getAncestors(location.element).filter(ancestor=>ancestor.matches("detai\
ls:not([open])"))}var DisclosureSearch=class{#clickedControls=new WeakSet;#clickedNames=new Set;#excludedControls=new WeakSet;reset(){
this.#clickedControls=new WeakSet,this.#clickedNames.clear()}markClicked(control,name){this.#clickedControls.add(control),
hasMarker(name)&&this.#clickedNames.add(name)}exclude(control){this.#excludedControls.add(control)}#isCandidate(control){
if(this.#clickedControls.has(control))return!1;let state=getDisclosureState(control);return state?state==="collapsed":!this.#clickedNames.
has(getAccessibleName(control))}#findCandidateControls(excludedNames){let visible=filterInsideRoot(getVisibleControls()),
innermost=new Set(filterInnermost(visible));return visible.filter(control=>(innermost.has(control)||getDisclosureState(control)===
"collapsed")&&this.#isCandidate(control)&&isEnabled(control)&&!this.#excludedControls.has(control)&&!excludedNames.includes(
getAccessibleName(control)))}findNext({text,near,agentWords,excludedNames}){let controls=this.#findCandidateControls(excludedNames),
closedDetails=findClosedDetailsAround(text),composer=knownComposer.get(),added=controls.filter(control2=>!turnStartSnapshot.
hasControl(control2)&&!containsNode(control2,composer)),allowsPopups=checkContext.permissionRequests.length>0,safe=added.
filter(control2=>!mayHaveSideEffect(control2)&&!isCommand(control2,agentWords)&&(allowsPopups||!control2.matches(POPUP_TRIGGER_SELECTOR))),
{reveal}=checkContext.configuredTargets,configured=reveal?findExplicitTarget(reveal).filter(control2=>this.#isCandidate(
control2)):[],candidates=selectFirstNonEmpty(controls.filter(control2=>control2.localName==="summary"&&closedDetails.some(
details=>details===getParent(control2))),configured,added.filter(control2=>getDisclosureState(control2)==="collapsed"&&(safe.
includes(control2)||!control2.matches(POPUP_TRIGGER_SELECTOR))),safe.filter(control2=>getCaptions(control2).some(caption=>hasMarker(
caption)||KEYWORDS.reveal.test(caption)))),control=(near?filterClosestToText(candidates,near):candidates).at(-1);if(!control)
return;let isTrusted=candidates===configured||isDeclaredDisclosure(control)&&!isCommand(control,agentWords);return{control,
isTrial:!isTrusted}}};var StabilityTracker=class{#requiredSamples;#maxSamples;#maxUnstableSamples;#lastSample;#equalCount=0;#sampleCount=0;#unstableCount=0;constructor({
requiredSamples=DEFAULT_STABLE_SAMPLES,maxSamples=1/0,maxUnstableSamples=1/0}={}){this.#requiredSamples=requiredSamples,
this.#maxSamples=maxSamples,this.#maxUnstableSamples=maxUnstableSamples}addSample(value,isAnimating=()=>!1){let sample=typeof value==
"string"?value:serializeJson(value);return this.#equalCount=sample===this.#lastSample?this.#equalCount+1:1,this.#lastSample=
sample,this.#sampleCount++,this.#sampleCount>this.#maxSamples||this.#unstableCount>=this.#maxUnstableSamples||this.#equalCount>=
this.#requiredSamples&&!isAnimating()?!0:(this.#unstableCount++,!1)}};var CLICK_EVENTS=["pointerdown","mousedown","pointerup","mouseup","click","dblclick"],HitTargetInterceptor=class{#missedTarget=!1;#listeners=new AbortController;#restart(){
return this.stop(),this.#listeners=new AbortController,this.#listeners.signal}stop(){this.#listeners.abort();let missedTarget=this.#missedTarget;
return this.#missedTarget=!1,missedTarget}#blockIfMissed=event=>{!this.#missedTarget||!event.isTrusted||(event.preventDefault(),
event.stopImmediatePropagation())};interceptClick(target,initialElement,point){let signal=this.#restart(),view=initialElement.
ownerDocument.defaultView,element=initialElement,isHitTarget=()=>(invalidateCaches(),isEnabled(element)&&containsNode(element,
getElementAtPoint(point))),onPointerDown=()=>{invalidateCaches();let replacements=element.isConnected?[]:findCandidates(
target);replacements.length===1&&(element=getVisibleEditorElement(replacements[0])),this.#missedTarget=!isHitTarget()},onPointerUp=()=>{
this.#missedTarget||=!isHitTarget()},onMouseDown=()=>{target.choice&&isHitTarget()&&view?.addEventListener("pointerup",onPointerUp,
{signal,once:!0,capture:!0})};view?.addEventListener("pointerdown",onPointerDown,{signal,once:!0,capture:!0}),view?.addEventListener(
"mousedown",onMouseDown,{signal,once:!0});for(let type of CLICK_EVENTS)view?.addEventListener(type,this.#blockIfMissed,{
signal,capture:!0})}interceptEnter(){let signal=this.#restart(),[composer]=resolveComposers(),onKeyDown=event=>{if(event.
key!=="Enter"||!event.isTrusted||event.defaultPrevented)return;let path=event.composedPath();invalidateCaches(),this.#missedTarget=
!path.includes(composer)&&!resolveComposers().some(field=>path.includes(field)),this.#blockIfMissed(event)};for(let view of[
window,composer?.ownerDocument.defaultView])view?.addEventListener("keydown",onKeyDown,{signal,capture:!0})}},hitTargetInterceptor=new HitTargetInterceptor;function explainMissingText(text,exact=!1){let exclusionReason=searchText(text,exact).exclusionReasons.at(-1);if(exclusionReason)
return{actual:`it is in the page, but ${exclusionReason}`,rects:[]};let markers=findMarkers(text),partialMatch=markers.flatMap(
marker=>findShownText(marker)).at(0);if(partialMatch){let{index,start,rect}=partialMatch,length=text.length+SHORT_CONTEXT_CHARS,
excerpt=index.text.slice(start-getLineContext(partialMatch).before.length,start+length);return{actual:`the page has ${quoteTruncated(
excerpt,Math.min(MAX_QUOTE_CHARS,length))}`,rects:[rect]}}let location=findTextInDom(markers[0]??text);if(location?.attributeName){
let{attributeName,element}=location;return{actual:`it is only in the \`${attributeName}\` attribute of a <${element.localName}\
>`,rects:[]}}if(location)return{actual:"it is in the DOM, but hidden or collapsed",rects:[]};let[lastMarker]=findShownMarkers(
1);if(!lastMarker)return{actual:"it is nowhere in the page",rects:[]};let{line}=getLineContext(lastMarker,TRANSCRIPT_END_CONTEXT_CHARS);
return{actual:`it is nowhere in the page; the conversation ends with ${quoteTruncated(line)}`,rects:[lastMarker.rect]}}function findTextBetween(text,bounds){let[above,below]=bounds.map(bound=>findShownText(bound)[0]);if(!above||!below)return findShownText(
text);let column=getRect(getCommonAncestor(above.element,below.element));return findReadableMatches(text).filter(match=>precedesOnScreen(
above,match)&&precedesOnScreen(match,below)&&getWidth(intersectRects(column,match.rect))>0)}function findAddedText(pattern){
return findMatches(new RegExp(pattern,"giu")).filter(match=>isShownInPage(match)&&!turnStartSnapshot.hasText(match.node)&&
!(/\p{L}/u.test(match.text)&&isPromptEcho(match)))}function createTextQueries({text:texts=[],pattern,meaning,exact,inside,
between}){let regions=inside&&findCandidates(inside),filterInside=matches=>matches.filter(({element})=>!regions||regions.
some(region=>containsNode(region,element))),suffix=inside?` inside ${describeTarget(inside)}`:"",queries=texts.map(text=>({
description:quoteTruncated(text,exact?MAX_QUOTE_CHARS:DEFAULT_QUOTE_CHARS)+suffix,text,find:()=>filterInside(between?findTextBetween(
text,between):findShownText(text,exact))}));if(pattern){let description=(meaning??`text like /${pattern}/`)+suffix;queries.
push({description,find:()=>filterInside(findAddedText(pattern))})}return queries}function isInView({element,rect}){return hasArea(
getOnScreenRect(element,{...rect,top:rect.top-100}))}function getScrollTrack({element,rect}){return getOnScreenRect(element,
{...rect,top:-1/0,bottom:1/0})}function formatDuration(durationMs){return durationMs%1e3===0?`${durationMs/1e3}s`:`${durationMs}\
ms`}function formatTimes(count){return count===1?"once":`${count} times`}function createMissingTextFailure({description,
text},{exact,inside}){let explain=()=>text?explainMissingText(text,exact):{actual:"there is none",rects:[]},isShownElsewhere=text&&
inside&&findShownText(text,exact).length>0;return{passed:!1,isMissing:!0,isPartiallyRendered:findMarkers(text??"").some(
marker=>marker!==text&&paintMonitor.paintedMarkers.has(marker)),missingText:text,expected:`${description} to be shown`,actual:()=>isShownElsewhere?
"it is shown elsewhere":explain().actual,rects:()=>explain().rects}}function createOutOfViewFailure({description},match){
let track=getScrollTrack(match),offset=match.rect.top>track.bottom?`${Math.round(match.rect.top-track.bottom)} px below`:
`${Math.round(track.top-match.rect.bottom)} px above`;return{passed:!1,expected:`${description} to be in view`,actual:`i\
t lies ${offset} the visible part`,rects:[track]}}function evaluateSee(assertion){let{count}=assertion,queries=createTextQueries(
assertion),allRects=[];for(let query of queries){let matches=query.find(),rects=matches.map(({rect})=>rect);if(matches.length===
0&&count!==0)return createMissingTextFailure(query,assertion);if(count!==void 0&&matches.length!==count)return{passed:!1,
expected:`${query.description} to be shown ${formatTimes(count)}`,actual:`it is shown ${formatTimes(matches.length)}`,rects};
if(assertion.inView&&!matches.some(isInView))return createOutOfViewFailure(query,matches[matches.length-1]);allRects.push(
...rects)}return{passed:!0,expected:`${queries.map(({description})=>description).join(", ")} to be shown`,rects:allRects}}
function createSeeEvaluator(assertion){let{keepsUpMs:maxLagMs,text:texts=[]}=assertion;if(maxLagMs===void 0)return()=>evaluateSee(
assertion);let lagMs=0,previousTime;return()=>{let result=evaluateSee({...assertion,inView:!0});if(result.passed||result.
isMissing)return result;let hasScrolledPast=texts.flatMap(text=>findShownText(text)).every(match=>match.rect.top<getScrollTrack(
match).top),time=getPageTime();lagMs+=Math.min(time-(previousTime??time),MAX_FRAME_DELTA_MS),previousTime=time;let expected=`${result.
expected} within ${formatDuration(maxLagMs)} of being rendered, while streaming continues`;return{...result,passed:hasScrolledPast,
expected,needsNextFrame:!0,isFinal:lagMs>maxLagMs}}}function evaluateNotSee(assertion){for(let{description,find}of createTextQueries(
assertion)){let match=find().find(({element,rect})=>!assertion.inView||getHeight(getOnScreenRect(element,rect))>0);if(match)
return{passed:!1,expected:`${description} not to be shown`,actual:`the page has ${quoteTruncated(getLineContext(match,SHORT_CONTEXT_CHARS).
line)}`,rects:[match.rect]}}return{passed:!0,expected:""}}function evaluateOrder(texts){let presence=evaluateSee({text:texts});
if(!presence.passed)return presence;let previous;for(let[index,text]of texts.entries()){let matches=findShownText(text),
lowerBound=previous,[next]=matches.filter(match=>!lowerBound||precedesOnScreen(lowerBound,match)).sort((first,second)=>precedesOnScreen(
first,second)?-1:1);if(!next&&lowerBound)return{passed:!1,expected:`${quoteTruncated(text)} to come after ${quoteTruncated(
texts[index-1])}`,actual:"it comes before",rects:[lowerBound.rect,matches[0].rect]};previous=next}return{passed:!0,expected:`${texts.
map(text=>quoteTruncated(text)).join(", ")} in that order`}}function evaluateSelected(text){let matches=findShownText(text),
selection=[document,...matches.map(({element})=>element.ownerDocument)].map(owner=>owner.getSelection()?.toString()??"").
find(Boolean)??"";return{passed:createTextPattern(text).test(selection),expected:`${quoteTruncated(text)} to be selected`,
actual:selection?`${quoteTruncated(selection)} is selected`:"nothing is selected",rects:matches.map(({rect})=>rect)}}function evaluateAnnounced({
text:texts=[],pattern,meaning}){let announcements=[...paintMonitor.announcements],isAnnounced=expected=>announcements.some(
announcement=>announcement.search(expected)>=0)||findMatches(expected).some(({element,node})=>!turnStartSnapshot.hasText(
node)&&(isInLiveRegion(element)||isInDialog(element)&&!turnStartSnapshot.hasElement(element)));return{passed:texts.length>
0&&texts.every(text=>isAnnounced(createTextPattern(text)))||pattern!==void 0&&isAnnounced(new RegExp(pattern,"giu")),expected:`${meaning??
quoteTruncated(texts[0]??pattern??"")} to reach a live region or a dialog`,actual:announcements.length>0?`live regions s\
aid only ${quoteTruncated(announcements.slice(-MAX_LISTED_ANNOUNCEMENTS).join(" "))}`:"nothing reached a live region or \
a dialog",rects:texts.flatMap(text=>findShownText(text).map(({rect})=>rect))}}function findWheelPoint(container,axis){let scrollport=getScrollport(container),composer=knownComposer.get();for(let yFraction of WHEEL_Y_FRACTIONS)
for(let xFraction of WHEEL_X_FRACTIONS){let point={x:scrollport.left+getWidth(scrollport)*xFraction,y:scrollport.top+getHeight(
scrollport)*yFraction},hitElement=getElementAtPoint(point);if(!hitElement||hitElement===composer)continue;if(getClipContainers(
hitElement).find(({element,scrolls})=>scrolls[axis]||element===container.element)?.element===container.element)return point}
return getCenter(scrollport)}function getWheelInputToward(element,rect){let{x,y}=getCenter(rect);for(let container of getClipContainers(
element)){let center=getCenter(container.rect),{upPx,downPx}=getScrollRange(container),deltaY=container.scrolls.y?Math.max(
-upPx,Math.min(downPx,y-center.y)):0,deltaX=container.scrolls.x&&(x<container.rect.left||x>container.rect.right)?x-center.
x:0,scrollport=getScrollport(container);if(Math.min(getWidth(scrollport),getHeight(scrollport))>4&&Math.abs(deltaX)+Math.
abs(deltaY)>4)return{...findWheelPoint(container,deltaX?"x":"y"),deltaX,deltaY};x-=deltaX,y-=deltaY}return null}function createScrollStateEvaluator({
capturesSnapshot}){let stability=new StabilityTracker({requiredSamples:SCROLL_STABLE_SAMPLES,maxSamples:MAX_SCROLL_SAMPLES}),
scroller;return()=>{if(scroller?.isConnected||(scroller=resolveTranscriptContainer()?.element),!scroller)return createSuccess(
null);if(!stability.addSample(Math.round(scroller.scrollTop)))return{passed:!1,needsNextFrame:!0,expected:"the view to s\
top scrolling"};let container=resolveTranscriptContainer();return capturesSnapshot&&preScrollSnapshot.capture(),container?
createSuccess({wheelPoint:findWheelPoint(container,"y"),...getScrollRange(container),heightPx:getHeight(getScrollport(container))}):
createSuccess(null)}}function getAffectedSetting(element,target){let state=getSettingState(element);if(target.ui==="auto_approve")return{state};
let belongsToTurn=!!target.choice||turnStartSnapshot.isCaptured&&!turnStartSnapshot.hasElement(element);return state===null||
belongsToTurn?null:{state}}function createFlushEvaluator(){let{timers}=activityMonitor,timerIds=[...timers].filter(([,timer])=>!timer.
repeats).map(([id])=>id),longPollCount=Math.min(activityMonitor.requestCountBeforeInput,activityMonitor.pendingRequestCount),
stability=new StabilityTracker({requiredSamples:FLUSH_STABLE_SAMPLES});return()=>{let isFlushed=activityMonitor.pendingRequestCount<=
longPollCount&&!timerIds.some(id=>timers.has(id));return{passed:stability.addSample(isFlushed)&&isFlushed,needsNextFrame:!0,
expected:"the page to save its state"}}}var SELECTION_CONTROL_SELECTOR="label, select, input:is([type=radio], [type=checkbox]), [role=radio], [role=option]";function findHitPoint(element,isAcceptable=()=>!0){
for(let clientRect of element.getClientRects()){let lineRect=toProbeViewport(element,clientRect),rectInParent=getOnScreenRect(
getParent(element)??element,lineRect),rect=hasVisibleSize(rectInParent)?rectInParent:getOnScreenRect(element,lineRect);if(hasVisibleSize(
rect))for(let[xFraction,yFraction]of HIT_POINT_FRACTIONS){let point={x:Math.round(rect.left+getWidth(rect)*xFraction),y:Math.
round(rect.top+getHeight(rect)*yFraction)},hit=getElementAtPoint(point);if(hit&&containsNode(element,hit)&&isAcceptable(
hit))return point}}return null}function describeClick(target,element,point){let label=target.choice?findPermissionOption(
target.choice,target.near)?.option.name:target.text,optionIndex=label?findOptionIndex(element,label):-1,isSelection=element.
matches(SELECTION_CONTROL_SELECTOR),setting=getAffectedSetting(element,target);return{point,optionIndex:optionIndex<0?null:
optionIndex,isSelection,setting}}function explainUnreachable(element){let rect=getOnScreenRect(element),cover=hasArea(rect)?
getElementAtPoint(getCenter(rect)):null;return cover?`${describeElement(cover)} covers it`:"it is off screen, and nothin\
g scrolls to it"}function createClickTargetEvaluator(target,{isHover}){let stability=new StabilityTracker,evaluate=(located,description)=>{
let element=getVisibleEditorElement(located),expected=`${description} to be reachable by the pointer`;if(!isHover&&!isEnabled(
element))return{passed:!1,expected,actual:`${describeElement(element)} is disabled`};if(!stability.addSample(getRect(element)))
return{passed:!1,needsNextFrame:!0,expected,actual:"it keeps moving"};let point=findHitPoint(element);if(point)return lastPointerTarget.
set(element),isHover||hitTargetInterceptor.interceptClick(target,element,point),{passed:!0,expected,value:{ready:describeClick(
target,element,point)}};let wheel=getWheelInputToward(element,getRect(element));return wheel?{passed:!0,expected,value:{
needsScroll:wheel}}:{passed:!1,expected,actual:explainUnreachable(element)}};return()=>evaluateOnTarget(target,evaluate)}
function evaluateTextDrag(text){let[match]=findShownText(text);if(!match)return evaluateSee({text:[text]});let{element,rect,
lineRects}=match,firstLine=lineRects[0],lastLine=lineRects[lineRects.length-1],point={x:firstLine.left+1,y:getCenter(firstLine).
y},endPoint={x:lastLine.right-1,y:getCenter(lastLine).y},hitElement=getElementAtPoint(point);if(hitElement&&(containsNode(
element,hitElement)||containsNode(hitElement,element))&&findHitPoint(element))return createSuccess({ready:{from:point,to:endPoint}});
let wheel=getWheelInputToward(element,rect);return wheel?createSuccess({needsScroll:wheel}):{passed:!1,expected:`${quoteTruncated(
text)} to be reachable by the pointer`,actual:"something covers it"}}var POPUP_SELECTOR="dialog[open], :popover-open, [role=dialog], [role=alertdialog], [role=menu], [role=listbox]";function getOpenPopups(){
return getPageIndex().elements.filter(element=>element.matches(POPUP_SELECTOR)&&isElementVisible(element))}var DisclosureExpander=class{#search=new DisclosureSearch;#lastClick=null;createEvaluator(query,{
isFirstRound,reviewsLastClick,mayClick}){let unreviewedClick=reviewsLastClick?this.#lastClick:null;this.#lastClick=null,
isFirstRound&&this.#search.reset();let stability=new StabilityTracker;return()=>{let undo=unreviewedClick&&this.#reviewClick(
unreviewedClick);if(unreviewedClick=null,undo)return createSuccess({ready:undo});let disclosure=mayClick&&this.#search.findNext(
query);if(!disclosure)return createSuccess({ready:{kind:"stop"}});let action=stability.addSample(getRect(disclosure.control))?
this.#prepareClick(disclosure):null;return action?createSuccess(action):{passed:!1,needsNextFrame:!0,expected:`${quoteTruncated(
getAccessibleName(disclosure.control))} to be reachable by the pointer`}}}finishClick(){let click=this.#lastClick;return click&&
!hitTargetInterceptor.stop()&&this.#search.markClicked(click.control,click.name),writeGuard.finishTrial()}#prepareClick({
control,isTrial}){let name=getAccessibleName(control),point=findHitPoint(control,hit=>containsNode(findEnclosingControl(
hit)??control,control));if(!point){let wheel=getWheelInputToward(control,getRect(control));return wheel?{needsScroll:wheel}:
(this.#search.markClicked(control,name),null)}hitTargetInterceptor.interceptClick({},control,point);let markers=new Set(
findMarkers(getPageIndex().text)),trial=isTrial?writeGuard.startTrial():null;return this.#lastClick={control,name,trial,
popups:getOpenPopups(),markers},{ready:{kind:"click",point,isTrial}}}#reviewClick({control,name,trial,popups,markers}){if(!trial)
return null;let hasRevealedContent=findMarkers(getPageIndex().text).some(marker=>!markers.has(marker)),isWriter=trial.blockedWriteCount>
0&&!hasRevealedContent,hasOpenedPopup=getOpenPopups().some(popup=>!popups.includes(popup));return isWriter&&this.#search.
exclude(control),hasOpenedPopup&&writeGuard.startTrial(),!isWriter&&!hasOpenedPopup?null:{kind:"undo",key:hasOpenedPopup?
"Escape":null,writingControlName:isWriter?name:null}}};var SPINNER_GLYPHS=/[\u2801-\u28ff◐◓◑◒◴◵◶◷◜◝◞◟◰◱◲◳▖▘▝▗▁▂▃▄▅▆▇✢✳✶✻✽🕐-🕧🌑-🌘]+/gu,
TIME_UNIT="(ms|s|m|h|secs?|mins?|seconds?|minutes?|hours?|[ap]m)\\b",NUMBER_OR_TIME=new RegExp(`(\\d[\\d.,:]*\\s*(${TIME_UNIT}\
)?\\s*)+(ago\\b)?|\\b(just now|now|(a few|a|less than a) \\w+ ago)\\b`,"gi"),TIME_OR_DURATION=/\d+:\d\d(:\d\d)?|\b[\d.]+ ?(ms|s|m|h|secs?|mins?|seconds?|minutes?|hours?)\b/g;
function maskVolatileText(text){return text.replace(ANY_MARKER,"\xA7").replace(NUMBER_OR_TIME,"#").replace(SPINNER_GLYPHS,
"\u21BB").replace(/(^|\s)[|/\\\-–—](?=\s|$)/g,"$1\u21BB").replace(/[.…]+(?=\s|$)/g,"").replace(/\s+/g,"")}function removeTimes(text){
return text.replace(TIME_OR_DURATION,"")}var COMPOSER_EXIT_KEYS=["Tab","Escape","Tab","Shift+Tab"],ARROW_KEY_GROUP_SELECTOR="[role=radiogroup], [role=listbox], [\
role=menu], [role=toolbar], fieldset";function getArrowKey(control,focused){let group=findAncestor(control,ancestor=>ancestor.
matches(ARROW_KEY_GROUP_SELECTOR));return!(control.matches("[type=radio]")&&focused?.matches("[type=radio]")&&focused.getAttribute(
"name")===control.getAttribute("name"))&&!(group&&control.tabIndex<0&&containsNode(group,focused))?null:group?.matches("\
[role=toolbar]")?"ArrowRight":"ArrowDown"}var ComposerExitTest=class{#keyIndex=-1;#undoCount=0;#composer;#draft;#toolbarText;constructor(composer){
this.#composer=composer,this.#draft=getFieldValue(composer),this.#toolbarText=this.#getToolbarText()}#getToolbarText(){let[
lastMarker]=findShownMarkers(1),ancestors=getAncestors(this.#composer).filter(ancestor=>!lastMarker||!containsNode(ancestor,
lastMarker.element));return maskVolatileText(getRenderedText(ancestors.slice(0,MAX_TOOLBAR_ANCESTORS).at(-1)??this.#composer))}takeNextKey(){
let previousKey=COMPOSER_EXIT_KEYS[this.#keyIndex];if(previousKey?.endsWith("Tab")&&this.#undoCount++<MAX_MODE_CYCLE_KEYS){
if(getFieldValue(this.#composer).length>this.#draft.length)return"Backspace";if(this.#getToolbarText()!==this.#toolbarText)
return previousKey}return this.#undoCount=0,COMPOSER_EXIT_KEYS[++this.#keyIndex]}},FocusNavigator=class{#exitTest=null;#exitCount=0;evaluateNextKey(target){
return evaluateOnTarget(target,(element,description)=>{if(!isEnabled(element))return{passed:!1,expected:`${description} \
to be enabled`,actual:"it is disabled"};let action=this.#getNextAction(element);return action?createSuccess(action):{passed:!1,
isFinal:!0,expected:`${description} to have the focus`,actual:"the Tab key does not leave the composer"}})}#getNextAction(element){
let control=getLabeledControl(element)??element,focused=getFocusedElement(),composer=knownComposer.get(),isInComposer=composer!==
null&&containsNode(composer,focused);if(this.#exitTest&&!isInComposer&&(this.#exitTest=null,this.#exitCount++),hasFocus(
element))return{kind:"focused",isSelection:control.matches("input, [role=radio], [role=checkbox]")};if(isInComposer&&this.#exitCount<
REQUIRED_COMPOSER_EXITS)return this.#continueExitTest(composer);let arrowKey=getArrowKey(control,focused);if(arrowKey)return{
kind:"press",key:arrowKey,isExitTest:!1};let{elements}=getPageIndex(),isPastTarget=focused&&elements.indexOf(focused)>elements.
indexOf(element);return writeGuard.startTrial({hidesKey:focused!==null&&(isPastTarget||isTextField(focused))}),{kind:"pr\
ess",key:isPastTarget?"Shift+Tab":"Tab",isExitTest:!1}}#continueExitTest(composer){this.#exitTest??=new ComposerExitTest(
composer);let key=this.#exitTest.takeNextKey();return key?(writeGuard.startTrial(),{kind:"press",key,isExitTest:!0}):(this.#exitTest=
null,null)}};var OutlineOverlay=class{#host=null;setOutlines(rects){if(this.#host?.remove(),this.#host=null,rects.length===0)return;let host=document.
createElement("div");host.popover="manual",host.style.cssText="all:initial;position:fixed;inset:0;pointer-events:none";let root=host.
attachShadow({mode:"closed"});for(let[index,rect]of rects.entries()){let outline=root.appendChild(document.createElement(
"div"));outline.style.cssText=`position:fixed;left:${rect.left}px;top:${rect.top}px;width:${getWidth(rect)}px;height:${getHeight(
rect)}px;margin:-4px;padding:0 2px 2px 0;border:3px solid #e5007a;border-radius:4px;box-shadow:0 0 0 1px #fff`;let label=outline.
appendChild(document.createElement("span"));label.textContent=String(index+1),label.style.cssText="background:#e5007a;co\
lor:#fff;font:bold 16px sans-serif;padding:2px 8px"}document.documentElement.append(host),host.showPopover(),this.#host=
host}};function getPageTexts(){let{text,segments}=getPageIndex();if(text.length<=MAX_FULL_SECRET_SCAN_CHARS)return[text];let ranges=[];
for(let{node,element,start}of segments){let rect=getRect(element);if(rect.bottom<=0||rect.top>=innerHeight)continue;let end=start+
node.length+SECRET_CONTEXT_CHARS,previous=ranges.at(-1);previous&&start-SECRET_CONTEXT_CHARS<=previous.end?previous.end=
end:ranges.push({start:Math.max(0,start-SECRET_CONTEXT_CHARS),end})}return ranges.map(({start,end})=>text.slice(start,end))}
function getFieldTexts(){return getPageIndex().elements.flatMap(element=>{let texts=["placeholder","data-placeholder"].map(
name=>element.getAttribute(name));element.matches("input, textarea")&&texts.push(getFieldValue(element)),element.localName===
"select"&&texts.push(...[...element.querySelectorAll("option")].map(({label})=>label));let text=texts.filter(Boolean).join(
`
`).toWellFormed();return text?[{element,text}]:[]})}function getOnScreenLineRects(results){return results.flatMap(({index:start,
0:text})=>{let match=createTextMatch(getPageIndex(),start,start+text.length);return match?match.lineRects.map(rect=>getOnScreenRect(
match.element,rect)).filter(hasArea):[]})}function getTextsToScan(){return[...getPageTexts(),...getFieldTexts().map(({text})=>text)].
map(text=>text.toWellFormed())}function findSecretRects(secrets){if(secrets.length===0)return[];let pageText=getPageIndex().
text.toWellFormed(),results=secrets.flatMap(secret=>[...pageText.matchAll(new RegExp(secret.replace(/\W/g,"\\$&"),"g"))]),
fields=getFieldTexts().filter(({text})=>secrets.some(secret=>text.includes(secret)));return[...getOnScreenLineRects(results),
...fields.map(({element})=>getOnScreenRect(getVisibleEditorElement(element)))]}function isUnreadable(element){if(element.
localName==="iframe")return!element.contentDocument;let mayBeClosedHost=element.localName.includes("-")&&!element.shadowRoot&&
!element.hasChildNodes();return element.localName==="canvas"||mayBeClosedHost}function findUnreadableRects(){return getPageIndex().
elements.filter(isUnreadable).map(element=>getOnScreenRect(element)).filter(hasArea)}function findVolatileRects(maskedTargets){
let{text}=getPageIndex(),results=[ANY_MARKER,NUMBER_OR_TIME].flatMap(pattern=>[...text.matchAll(pattern)].slice(-MAX_MASKED_MATCHES)),
maskedElements=maskedTargets.flatMap(findCandidates).map(getVisibleEditorElement);return[...getOnScreenLineRects(results),
...maskedElements.map(getRect)]}function getFieldState(field){return{isFocused:containsNode(field,getFocusedElement()),draft:getFieldValue(field),description:describeElement(
field)}}function evaluateFieldState(target){return evaluateOnTarget(target,(field,description)=>({passed:isEnabled(field),
expected:`${description} to be enabled`,actual:`${describeElement(field)} is disabled`,value:getFieldState(field)}))}function removeWhitespace(text){
return text.replace(/\s/g,"")}function evaluateDraftState(prompt){return evaluateOnTarget({ui:"composer"},composer=>{let draft=getFieldValue(
composer),sendControls=findCandidates({ui:"send"}),containsPrompt=removeWhitespace(draft).includes(removeWhitespace(prompt).
slice(-40));return{passed:containsPrompt&&(sendControls.length!==1||isEnabled(sendControls[0])),expected:"the composer t\
o accept the prompt",actual:containsPrompt?`${describeElement(sendControls[0]??composer)} stays disabled`:`the composer \
holds ${quoteTruncated(draft)}`,value:{draft,containsPrompt,isEnabled:isEnabled(composer)}}})}function startTurn(){turnStartSnapshot.
capture();let composer=resolveComposers().at(0);return composer?getFieldState(composer):null}var BUSY_TEXT=new RegExp(`${SPINNER_GLYPHS.source}|\\b(working|thinking|generating|responding|typing|writing)\\s*(\u2026|\\.\\.\\.\
)`,"giu");function hasVisibleInfiniteAnimation(element){if(!PSEUDO_ELEMENTS.some(name=>getStyle(element,name).content!==
"none"&&hasInfiniteAnimation(element,name))&&!hasInfiniteAnimation(element))return!1;let parent2=getParent(element)??element;
return getStyle(element).visibility==="visible"&&getEffectiveOpacity(parent2)>.1&&isElementVisible(parent2)}function findBusyIndicator(){
let stopControl=findCandidates({ui:"stop"}).find(control=>isEnabled(control)&&!turnStartSnapshot.hasControl(control));if(stopControl)
return{kind:"stop",element:stopControl};let{root,includesElement}=findChatRegion(),isInChatRegion=element=>containsNode(
root,element)&&getAncestors(element).every(ancestor=>!containsNode(root,ancestor)||includesElement(ancestor)),[editor]=resolveComposers().
map(field=>getParent(field)??field),animated=getPageIndex().elements.find(element=>!turnStartSnapshot.hasElement(element)&&
hasVisibleInfiniteAnimation(element)&&isInChatRegion(element)&&!(editor&&containsNode(editor,element)));if(animated)return{
kind:"animation",element:animated};let match=findMatches(BUSY_TEXT).find(match2=>isShownInTranscript(match2)&&!turnStartSnapshot.
hasText(match2.node)&&isInChatRegion(match2.element));return match?{kind:"text",match}:null}function getFontSignature(style){return[style.webkitTextFillColor,style.fontWeight,style.fontStyle,style.fontSize,style.
fontFamily].join()}function getBoxSignature(style){let borders=BOX_SIDES.map(side=>{let[width,color,lineStyle]=["width",
"color","style"].map(property=>style.getPropertyValue(`border-${side}-${property}`));return parseFloat(width)>0&&getAlpha(
color)>0?`${side} ${width} ${lineStyle} ${color}`:""}),effects=[style.backgroundImage,style.maskImage,style.boxShadow,style.
textDecorationLine,style.filter,style.clipPath];return[getAlpha(style.backgroundColor)>0?style.backgroundColor:"",...borders,
...effects.filter(value=>value!=="none")].filter(Boolean).join(";")}function getGraphicSignature(element,isAnimated){if(element.
matches("path, circle, ellipse, rect, line, polyline, polygon, use")){if(isAnimated)return element.localName;let{fill,stroke,
strokeDasharray}=getStyle(element),shape=["d","points","r","href","xlink:href","x1","y1","x2","y2"].map(name=>element.getAttribute(
name)??"");return[element.localName,...shape,fill,stroke,strokeDasharray].join()}if(element.matches("input, select")){let{
type,checked,indeterminate,disabled,value}=element;return[type,checked,indeterminate,disabled,type==="select-one"?maskVolatileText(
value):""].join()}return element.matches("img, canvas, progress")?`${element.localName} ${element.getAttribute("src")??""}`:
""}function getListMarkerSignature(element){let style=getStyle(element);if(style.display!=="list-item")return"";let{content,
color}=getStyle(element,"::marker");return`${style.listStyleType} ${content} ${color}`}function getPseudoElementSignature(element,pseudoElement,isAnimated){
let style=getStyle(element,pseudoElement);if(style.content==="none"||style.display==="none"||style.visibility!=="visible")
return"";if(hasInfiniteAnimation(element,pseudoElement))return"animated";if(Number(style.opacity)<.1)return"";let content=style.
content.replace(/attr\(([\w-]+)\)/g,(_,name)=>element.getAttribute(name)??"").replace(/ \/ ".*"$/,""),text=maskVolatileText(
content.replaceAll('"',""));return isAnimated?text:(text&&text+getFontSignature(style))+getBoxSignature(style)}function isPainted(element,parent2){
return isElementVisible(element.closest("svg")??element)?!0:getStyle(element).visibility==="visible"&&isElementVisible(parent2)&&
element.offsetWidth+element.offsetHeight>4}var SignatureBuilder=class{#tokens=[];#pendingText="";#pendingFont="";#includesElement;constructor(includesElement){
this.#includesElement=includesElement}build(elements){for(let element of elements)this.#visitElement(element,getParent(element)??
document.documentElement,!1);return this.#flushText(),this.#tokens.join(`
`)}#flushText(){let text=PROTOCOL_KEYWORD.test(this.#pendingText)?"":maskVolatileText(this.#pendingText);text&&this.#tokens.
push(`${text} ${this.#pendingFont}`),this.#pendingText="",this.#pendingFont=""}#addToken(token){token&&(this.#flushText(),
this.#tokens.push(token))}#visitText(node,parent2,isAnimated){if(getStyle(parent2).display==="contents"||isAnimated&&parent2.
getBoundingClientRect().width>1||isElementVisible(parent2)){if(node.data.trim()){let font=isAnimated?"":`${getFontSignature(
getStyle(parent2))} ${getEffectiveOpacity(parent2).toFixed(1)}`;font!==this.#pendingFont&&this.#flushText(),this.#pendingFont=
font}this.#pendingText+=node.data}}#visitElement(element,parent2,isParentAnimated){if(!this.#includesElement(element))return;
let style=getStyle(element);if(style.display==="none"||style.contentVisibility==="hidden"||element===knownComposer.get())
return;let hasOwnAnimation=style.visibility==="visible"&&hasInfiniteAnimation(element),isAnimated=isParentAnimated||hasOwnAnimation;
if(!isAnimated&&Number(style.opacity)<.1)return;let token=[hasOwnAnimation?"animated":"",isAnimated?"":getBoxSignature(style),
getGraphicSignature(element,isAnimated),getListMarkerSignature(element)].join(""),isVisible=isAnimated||isPainted(element,
parent2);token&&isVisible&&this.#addToken(isAnimated?token:`${token} ${getEffectiveOpacity(element).toFixed(1)}`);let showsPseudoElements=isVisible||
isElementVisible(parent2);showsPseudoElements&&this.#addToken(getPseudoElementSignature(element,"::before",isAnimated));
for(let child of getChildNodes(element))rendersChild(element,child)&&(isTextNode(child)?this.#visitText(child,element,isAnimated):
isElement(child)&&this.#visitElement(child,element,isAnimated));showsPseudoElements&&this.#addToken(getPseudoElementSignature(
element,"::after",isAnimated))}};function getAppearanceSignature(elements,includesElement=()=>!0){return new SignatureBuilder(
includesElement).build(elements)}function findSharedContainers(texts){let ownMarkers=texts.flatMap(findMarkers),otherMatches=findMatches(ANY_MARKER).filter(
match=>!ownMarkers.includes(match.text.toLowerCase())&&isShownInPage(match));return new Set([...otherMatches.map(({element})=>element),
...resolveComposers()].flatMap(getAncestors))}function overlapVertically(first,second){return getHeight(intersectRects(getRect(
first),getRect(second)))>2}function collectRowElements(match,sharedContainers){let row=getAncestors(match.element).findLast(
ancestor=>!sharedContainers.has(ancestor)&&ancestor!==document.body&&getParent(ancestor)),parent2=row&&getParent(row);if(!row||
!parent2)return[];let siblings=getChildElements(parent2),rowIndex=siblings.indexOf(row),previousIndex=siblings.findLastIndex(
(sibling,index)=>index<rowIndex&&sharedContainers.has(sibling)),nextIndex=siblings.findIndex((sibling,index)=>index>rowIndex&&
sharedContainers.has(sibling)),before=siblings.slice(previousIndex+1,rowIndex).filter(sibling=>overlapVertically(sibling,
row)),after=siblings.slice(rowIndex+1,nextIndex<0?void 0:nextIndex).filter(sibling=>overlapVertically(sibling,row)||nextIndex<
0||!overlapVertically(sibling,siblings[nextIndex]));return[...before,row,...after]}function findRowElements(match){return collectRowElements(
match,findSharedContainers([match.text]))}function captureAppearance(texts){if(texts.length===0){let{root,includesElement}=findChatRegion();
return{signature:getAppearanceSignature([root],includesElement),elements:[root],text:""}}let sharedContainers=findSharedContainers(
texts),rows=texts.flatMap(text=>findShownText(text)).map(match=>{let elements=collectRowElements(match,sharedContainers),
signature=getAppearanceSignature(elements);if(elements.some(element=>getStyle(element).display!=="inline"))return{elements,
signature,text:elements.map(getRenderedText).join(" ")};let{line}=getLineContext(match);return{elements,signature:maskVolatileText(
line)+getStyle(match.element).color+signature,text:line}});return{signature:[...new Set(rows.map(row=>row.signature))].sort().
join(`

`),elements:rows.flatMap(row=>row.elements),text:rows.at(-1)?.text??""}}function blurFocusInside(elements){let focused=getFocusedElement();focused&&elements.some(element=>containsNode(element,
focused))&&focused.blur()}function createLookEvaluator({texts=[],unlike=[],like=[]}){let stability=new StabilityTracker(
{maxUnstableSamples:MAX_UNSTABLE_APPEARANCE_SAMPLES}),subject=texts.length>0?`the row of ${quoteTruncated(texts[0])}`:"t\
he conversation";return()=>{let{signature,elements,text}=captureAppearance(texts);texts.length>0&&blurFocusInside(elements);
let isStable=stability.addSample(signature,()=>elements.some(hasRunningTransition)),rects=elements.slice(0,MAX_OUTLINED_ROWS).
map(getRect),common={value:signature,rects,needsNextFrame:!isStable},textSuffix=text?`; it reads ${quoteTruncated(text)}`:
"",equalName=unlike.find(({appearance})=>appearance===signature)?.name;if(equalName!==void 0){let actual=signature?`it l\
ooks the same${textSuffix}`:"it is shown in neither state";return{...common,passed:!1,expected:`${subject} to look diffe\
rent from "${equalName}"`,actual}}let differentName=like.find(({appearance})=>appearance!==signature)?.name;if(differentName!==
void 0){let actual=signature?`it looks different${textSuffix}`:"it is not shown";return{...common,passed:!1,expected:`${subject}\
 to look as in "${differentName}"`,actual}}return{...common,passed:isStable,expected:`${subject} to stop changing`,actual:"\
it keeps changing"}}}function evaluateIdle(){let expected="nothing to look busy",indicator=findBusyIndicator();if(!indicator)
return{passed:!0,expected};if(indicator.kind==="text"){let{text,rect}=indicator.match;return{passed:!1,expected,actual:`\
the page still shows ${quoteTruncated(text)}`,rects:[rect]}}let actual=`${describeElement(indicator.element)} is still ${indicator.
kind==="stop"?"offered":"animated"}`;return{passed:!1,expected,actual,rects:[getRect(indicator.element)]}}function formatPixels(pixels){return`${Math.round(pixels*10)/10} px`}function*measureProperties(element,description,assertion){
let{tolerance=.5,fontFamily}=assertion,rect=getRect(element),style=getStyle(element),quantities=[{name:"width",expected:assertion.
width,actual:getWidth(rect)},{name:"height",expected:assertion.height,actual:getHeight(rect)},...BOX_SIDES.map(side=>({name:`${side}\
 padding`,expected:assertion.padding,actual:parseFloat(style.getPropertyValue(`padding-${side}`))})),{name:"font size",expected:assertion.
fontSize,actual:parseFloat(style.fontSize)},{name:"font weight",expected:assertion.fontWeight,actual:Number(style.fontWeight),
format:String}];for(let{name,expected,actual,format=formatPixels}of quantities)expected!==void 0&&(yield{passed:Math.abs(
actual-expected)<=tolerance,expected:`${description} to have a ${name} of ${format(expected)}`,actual:`it is ${format(actual)}`});
if(fontFamily&&(yield{passed:style.fontFamily.split(",").map(family=>family.replaceAll('"',"").trim().toLowerCase()).includes(
fontFamily.toLowerCase()),expected:`${description} to be set in ${fontFamily}`,actual:`its font family is ${style.fontFamily}`}),
assertion.inView){let onScreen=getOnScreenRect(element);yield{passed:getWidth(onScreen)>=getWidth(rect)*.8&&getHeight(onScreen)>=
Math.min(16,getHeight(rect)),expected:`${description} to be in view`,actual:`${formatPixels(getWidth(onScreen))} by ${formatPixels(
getHeight(onScreen))} of it are on screen`}}}function*measureRelations(rect,description,assertion){let{tolerance=.5,sameWidth,
inside,aligned,within}=assertion,compareWith=(target,relation,compare)=>{let located=locateTarget(target);if("failure"in
located)return located.failure;let other=getRect(getVisibleEditorElement(located.element));return{...compare(other),expected:`${description}\
 ${relation} ${describeTarget(target)}`,rects:[rect,other]}};if(sameWidth&&(yield compareWith(sameWidth,"to be as wide a\
s",other=>({passed:Math.abs(getWidth(rect)-getWidth(other))<=tolerance,actual:`they are ${formatPixels(getWidth(rect))} \
and ${formatPixels(getWidth(other))} wide`}))),inside&&(yield compareWith(inside,"to lie inside",({left,top:top2,right,bottom})=>{
let overflow=Math.max(left-rect.left,top2-rect.top,rect.right-right,rect.bottom-bottom);return{passed:overflow<=tolerance,
actual:`it overflows by ${formatPixels(overflow)}`}})),aligned)for(let edge of aligned.edges)yield compareWith(aligned.with,
`to have its ${edge} edge in line with`,other=>{let offset=Math.abs(rect[edge]-other[edge]);return{passed:offset<=tolerance,
actual:`they are ${formatPixels(offset)} apart`}});within&&(yield compareWith(within.of,`to lie within ${formatPixels(within.
px)} of`,other=>{let distance=getDistance(rect,other);return{passed:distance<=within.px,actual:`they are ${formatPixels(
distance)} apart`}}))}function evaluateMeasure(assertion){return evaluateOnTarget(assertion.of,(located,description)=>{let element=getVisibleEditorElement(
located),results=[...measureProperties(element,description,assertion),...measureRelations(getRect(element),description,assertion)];
return results.find(({passed})=>!passed)??{passed:!0,expected:results.map(({expected})=>expected).join(", and ")}})}function evaluateFits(){
let expected="no horizontal overflow",overflowing=[...getClipContainers(document.documentElement),resolveTranscriptContainer()].
find(container=>container?.scrolls.x);if(!overflowing)return{passed:!0,expected};let{element:scroller,rect}=overflowing,
cause=getPageIndex().elements.findLast(element=>getRect(element).right>rect.right+1&&getClipContainers(element).find(({clips})=>clips.
x)?.element===scroller),subject=scroller===document.scrollingElement?"the page":"the conversation",widths=`${formatPixels(
scroller.scrollWidth)} wide in a view of ${formatPixels(scroller.clientWidth)}`;return{passed:!1,expected,actual:`${subject}\
 is ${widths}${cause?`, because of ${describeElement(cause)}`:""}`,rects:cause?[getRect(cause)]:[]}}function evaluateViewportWidth(expectedWidth){
return{passed:window!==top||innerWidth===expectedWidth,expected:`a viewport of ${expectedWidth} px`,actual:`it is ${innerWidth}\
 px wide`}}function getOwnText(element){return element.localName==="select"?element.selectedOptions[0]?.label??"":[...getChildNodes(
element)].filter(isTextNode).map(node=>node.data).join("")}function findProtocolLogs(openings){let readable=openings.filter(
match=>!match.unreadableReason),shown=readable.filter(isShownInPage),chatAncestors=new Set([knownComposer.get(),...shown.
map(({element})=>element)].flatMap(getAncestors));return readable.filter(match=>!shown.includes(match)).map(({element})=>getAncestors(
element).findLast(ancestor=>!chatAncestors.has(ancestor)))}function createOldTurnPredicate(openings){let shown=openings.
filter(isShownInTranscript).sort((first,second)=>first.rect.top-second.rect.top);if(shown.length<2)return()=>!1;let last=shown[shown.
length-1],transcript=getCommonAncestor(shown[0].element,last.element);return element=>{let rect=getRect(element);return getHeight(
rect)>0&&rect.bottom<=last.rect.top&&!/sticky|fixed/.test(getStyle(element).position)&&containsNode(transcript,element)}}
function findFloatingJumpControls(){let isFloating=element=>/absolute|fixed|sticky/.test(getStyle(element).position);return findCandidates(
{ui:"jump"}).filter(control=>getRenderedText(control).length<30&&getAncestors(control).slice(0,3).some(isFloating))}function findChatElements(openingMarker){
let{root,includesElement}=findChatRegion(),maxWidth=getWidth(getRect(root))+40,panel=checkContext.configuredTargets.root?
root:getAncestors(root).findLast(ancestor=>getWidth(getRect(ancestor))<=maxWidth)??root,openings=findMatches(createMarkerSeriesPattern(
openingMarker)),excluded=new Set([...findProtocolLogs(openings),...findFloatingJumpControls(),knownComposer.get()]),isInOldTurn=createOldTurnPredicate(
openings.filter(({text})=>text!==openingMarker)),included=new Set([panel]);for(let element of getPageIndex().elements){let parent2=getParent(
element);!parent2||!included.has(parent2)||excluded.has(element)||!isInOldTurn(element)&&!hasInfiniteAnimation(parent2)&&
includesElement(element)&&included.add(element)}return[...included]}function getVisualItems(element){let text=getOwnText(
element).trim(),exactText=hasLetterOrDigit(text)&&!hasInfiniteAnimation(element)?removeTimes(text):"",items=getAppearanceSignature(
[element],other=>other===element).split(`
`).filter(Boolean).map(signature=>{let isText=signature.includes(` ${getFontSignature(getStyle(element))} `);return{element,
signature,text:isText?text:"",exactSignature:isText?signature+exactText:signature}});if((element.matches("audio, video, \
meter, progress, select, object, embed")||PROTOCOL_KEYWORD.test(text))&&isElementVisible(element)){let signature=element.
localName+maskVolatileText(text),exactSignature=[signature,exactText,Reflect.get(element,"value")].join();items.push({element,
signature,text,exactSignature})}return items}function captureVisualSnapshot(openingMarker){return findChatElements(openingMarker).
flatMap(getVisualItems)}function diffSnapshots(snapshot,baseline){let groups=Map.groupBy(snapshot,item=>item.exactSignature),
baselineGroups=Map.groupBy(baseline,item=>item.exactSignature);return[...groups].flatMap(([exactSignature,items])=>{let baselineItems=baselineGroups.
get(exactSignature)??[],addedCount=items.length-baselineItems.length;if(addedCount<=0)return[];let baselineElements=new Set(
baselineItems.map(({element})=>element));return items.filter(({element})=>!baselineElements.has(element)).slice(-addedCount)})}var RAW_PAYLOAD=/["']\w+["']\s*:\s*["'{[\d]|\[object Object\]|[A-Za-z\d+/]{60}/,UNSUPPORTED_NOTICE=/\b(unsupported|unknown|unhandled|unrecogni[sz]ed|not (yet )?(supported|implemented))\b/i;
function isStyledLikeReply(element,reply){if(!reply||getFontSignature(getStyle(element))!==getFontSignature(getStyle(reply.
element)))return!1;let getBoxSignatures=inner=>getAncestors(inner).map(ancestor=>getBoxSignature(getStyle(ancestor))),replySignatures=new Set(
["",...getBoxSignatures(reply.element)]);return getBoxSignatures(element).every(signature=>replySignatures.has(signature))}
function hasDistinctDecoration(match,reply,snapshot){let getRowItems=rowMatch=>{let row=findRowElements(rowMatch);return snapshot.
filter(({element})=>row.some(part=>containsNode(part,element)))},replySignatures=new Set(reply?getRowItems(reply).map(({
signature})=>signature):[]);return getRowItems(match).some(({element,text,signature})=>!(text&&isStyledLikeReply(element,
reply))&&getRect(element).top<match.rect.bottom&&!replySignatures.has(signature))}function isPlaceholderText(text,protocolNames){
let identifier=text.replace(/^.*[:([]|[^\w/]/gs,""),isRepeated=name=>identifier===name||/[_/]/.test(name)&&text.includes(
name);return protocolNames.some(isRepeated)||UNSUPPORTED_NOTICE.test(text)}function summarizeItems(addedItems,{protocolNames,
openingMarker}){let reply=findShownText(openingMarker).at(0),allText=addedItems.map(({text})=>text).join("");return{reply,
elements:addedItems.map(({element})=>element),payload:RAW_PAYLOAD.test(allText)||PROTOCOL_KEYWORD.test(allText)?allText:
"",placeholders:addedItems.filter(({text})=>isPlaceholderText(text,protocolNames)),isAllPlainText:addedItems.every(({element,
text})=>text&&isStyledLikeReply(element,reply))}}function classifyTextlessUpdate(addedItems,query){if(addedItems.length===
0)return{support:"gap",elements:[]};let{elements,payload,placeholders,isAllPlainText}=summarizeItems(addedItems,query),hasIcon=elements.
some(element=>element.matches("svg *, img, audio, meter, progress, canvas")),hasPlaceholder=placeholders.some(({text})=>!hasIcon||
text.includes("_")||UNSUPPORTED_NOTICE.test(text));return{support:payload||hasPlaceholder||isAllPlainText?"fallback":"na\
tive",elements}}function classifyTextUpdate(addedItems,query,{baseline,snapshot}){let{reply,elements,payload,placeholders,
isAllPlainText}=summarizeItems(addedItems,query),containsUpdateText=text=>query.texts.some(part=>text.includes(part)),matches=query.
texts.flatMap(text=>findShownText(text)),formatted=matches.filter(match=>!RAW_PAYLOAD.test(getLineContext(match).line)),
selects=addedItems.filter(({element,text})=>element.localName==="select"&&containsUpdateText(text)),textElements=[...formatted,
...selects].map(({element})=>element),wasShownBefore=element=>baseline.some(item=>item.element===element&&containsUpdateText(
item.text));if(textElements.length>0&&(addedItems.length>0||!textElements.every(wasShownBefore))){let isUnstyled=isAllPlainText&&
textElements.every(element=>isStyledLikeReply(element,reply));return{support:query.isPlainText||!isUnstyled||formatted.some(
match=>hasDistinctDecoration(match,reply,snapshot))?"native":"fallback",elements:[...textElements,...elements]}}return containsUpdateText(
document.title)?{support:"native",elements}:matches.length===formatted.length&&!containsUpdateText(payload)&&placeholders.
length===0?{support:"gap",elements:[]}:{support:"fallback",elements:[...matches.map(({element})=>element),...elements]}}function createStableSnapshotEvaluator({openingMarker},conclude){let stability=new StabilityTracker({maxSamples:MAX_SNAPSHOT_SAMPLES}),
isFirstCall=!0;return()=>{if(isFirstCall)return isFirstCall=!1,{passed:!1,needsNextFrame:!0,expected:"a frame"};let snapshot=captureVisualSnapshot(
openingMarker),signatures=snapshot.map(({signature})=>signature).join(`
`),isStable=stability.addSample(signatures,()=>hasRunningTransition(document.documentElement)),expected="the update to b\
e rendered";return isStable?{expected,...conclude(snapshot)}:{expected,passed:!1,needsNextFrame:!0}}}var ParityInspector=class{#baselines={
beforePrompt:[],beforeUpdate:[]};#classifiedElements=[];createBaselineEvaluator(name,query){return createStableSnapshotEvaluator(
query,snapshot=>(this.#baselines[name]=snapshot,{passed:!0}))}createCalibrationEvaluator({openingMarker}){let signatures=new Set;
return()=>{let{beforePrompt,beforeUpdate}=this.#baselines,snapshot=captureVisualSnapshot(openingMarker);for(let{signature}of diffSnapshots(
snapshot,beforePrompt))signatures.add(signature);for(let{signature}of diffSnapshots(snapshot,beforeUpdate))signatures.add(
signature);for(let{signature}of diffSnapshots(beforeUpdate,snapshot))signatures.add(`-${signature}`);return{passed:!1,expected:"",
value:[...signatures]}}}createClassificationEvaluator(query){let ignored=new Set(query.ignoredSignatures);return createStableSnapshotEvaluator(
query,snapshot=>{let baseline=this.#baselines.beforeUpdate,addedItems=(query.countsRemovals?diffSnapshots(snapshot,baseline):
this.#findAddedItems(snapshot,query)).filter(({signature})=>!ignored.has(signature)),{support,elements}=query.texts.length>
0?classifyTextUpdate(addedItems,query,{baseline,snapshot}):classifyTextlessUpdate(addedItems,query),value=query.countsRemovals&&
diffSnapshots(baseline,snapshot).some(({signature})=>!ignored.has(`-${signature}`))&&support==="gap"?"native":support;return this.#classifiedElements=
elements,{passed:value!=="gap",value}})}#findAddedItems(snapshot,{openingMarker,closingMarker}){let{beforePrompt,beforeUpdate}=this.#baselines,
[opening,closing]=[openingMarker,closingMarker].map(marker=>findShownText(marker).at(0)?.rect),addedSincePrompt=new Set(
diffSnapshots(snapshot,beforePrompt)),added=new Set(diffSnapshots(snapshot,beforeUpdate).filter(item=>addedSincePrompt.has(
item))),oldElements=new Set(beforeUpdate.map(({element})=>element)),isBetweenMarkers=rect=>opening&&closing&&rect.top>=opening.
bottom&&rect.bottom<=closing.top;return snapshot.filter(item=>added.has(item)||!oldElements.has(item.element)&&isBetweenMarkers(
getRect(item.element)))}scrollToCropRect({openingMarker,closingMarker}){let markers=[openingMarker,closingMarker].flatMap(
marker=>findShownText(marker).slice(0,1)),classified=this.#classifiedElements.filter(element=>element.isConnected&&!markers.
some(({node})=>containsNode(element,node))),isGap=classified.length===0,elements=isGap?markers.map(({element})=>element):
classified,[first]=elements;first&&getHeight(getOnScreenRect(first))<getHeight(getRect(first))&&first.scrollIntoView({block:"\
center"});let rects=elements.map(element=>getOnScreenRect(element)).filter(rect=>getHeight(rect)>0);if(rects.length===0)
return null;let{left,top:top2,right,bottom}=rects.reduce((union,rect)=>isGap||getDistance(union,rect)<MAX_CROP_GAP_PX?unionRects(
[union,rect]):union),padded={left:left-CROP_PADDING_PX.left,top:top2-CROP_PADDING_PX.top,right:Math.max(right+CROP_PADDING_PX.
right,left+MIN_CROP_WIDTH_PX),bottom:bottom+CROP_PADDING_PX.bottom};return intersectRects(padded,getViewportRect())}};function evaluateScript(source,expression){let expected=`\`${source}\` to be true`;try{let value=expression();return value instanceof
Promise?{passed:!1,isInconclusive:!0,expected,actual:"it returns a promise; write a synchronous expression"}:{passed:!!value,
expected,actual:`it is ${quoteTruncated(String(value))}`}}catch(error){return{passed:!1,isInconclusive:!0,expected,actual:`\
it throws ${quoteTruncated(String(error))}`}}}function createClipboardEvaluator(expectedText){let expected=`the clipboar\
d to hold exactly ${JSON.stringify(expectedText)}`,result={passed:!1,needsNextFrame:!0,isInconclusive:!0,expected,actual:"\
it has not been read"},readClipboard=async()=>{let text=await navigator.clipboard.readText();return{passed:text.replace(
/\n$/,"")===expectedText.replace(/\n$/,""),expected,actual:`it holds ${JSON.stringify(text.slice(0,CLIPBOARD_QUOTE_CHARS).
toWellFormed())}`}};return()=>(readClipboard().then(latest=>result=latest,error=>result={passed:!1,isInconclusive:!0,expected,
actual:`it cannot be read: ${error}`}),result)}function evaluatePresent(target){return evaluateOnTarget(target,(element,description)=>({passed:!0,expected:`${description}\
 to be shown`,actual:`there is ${describeElement(element)}`}))}function evaluateEnabled(target){return evaluateOnTarget(
target,(element,description)=>{let passed=isEnabled(element);return{passed,expected:`${description} to be enabled`,actual:`${describeElement(
element)} is ${passed?"enabled":"disabled"}`}})}function evaluateNamed(target){return evaluateOnTarget(target,(element,description)=>({
passed:hasLetterOrDigit(getAccessibleName(element)),expected:`${description} to have an accessible name`,actual:`it is ${describeElement(
element)}`}))}function evaluateFocus(target){return evaluateOnTarget(target,(element,description)=>{let focused=getFocusedElement();
return{passed:hasFocus(element),expected:`${description} to have the focus`,actual:focused&&focused.localName!=="body"?`\
a <${focused.localName}> has it`:"nothing has it"}})}function evaluateValue({of:target,is:exactText,contains}){return evaluateOnTarget(
target,(field,description)=>{let value=getFieldValue(field),trimmed=value.trim();return{passed:(exactText===void 0||trimmed===
exactText.trim())&&(contains===void 0||trimmed.includes(contains)),value,expected:`${description} to hold ${quoteTruncated(
exactText??contains??"")}`,actual:trimmed?`it holds ${quoteTruncated(trimmed)}`:"it is empty"}})}function measurePosition(target){let marker=findMarkers(target.text??"")[0]===target.text?target.text:void 0;if(target.ui===
"reading"&&(marker=findCenterMarker()?.text,!marker))return{passed:!1,expected:"a line of the conversation in view",actual:"\
there is none"};let rect=marker?findShownText(marker).at(0)?.rect:void 0;return rect?{...createSuccess({target:{text:marker},
left:rect.left,top:rect.top}),rects:[rect]}:evaluateOnTarget(target,element=>{let{left,top:top2}=getRect(element);return createSuccess(
{target,left,top:top2})})}function createPinEvaluator(target){let stability=new StabilityTracker({requiredSamples:SCROLL_STABLE_SAMPLES});
return()=>{let result=measurePosition(target),isStable=stability.addSample(result.value);if(!result.passed)return result;
let expected=`${describeTarget(target)} to stop moving`;return{...result,passed:isStable,needsNextFrame:!0,expected,actual:"\
it keeps moving"}}}function evaluateAnchored({pinned,tolerance=2}){if(!pinned)return{passed:!1,isInconclusive:!0,expected:"\
a position to compare with",actual:"no `pin` step came before"};let expected=`${describeTarget(pinned.target)} to stay w\
here it was`,current=measurePosition(pinned.target);if(!current.value)return{...current,expected,actual:"it is no longer\
 in view"};let deltaY=Math.round(current.value.top-pinned.top),distanceX=Math.abs(Math.round(current.value.left-pinned.left)),
distanceY=Math.abs(deltaY),movement=distanceY>=distanceX?`${distanceY} px ${deltaY<0?"up":"down"}`:`${distanceX} px hori\
zontally`;return{passed:distanceX<=tolerance&&distanceY<=tolerance,expected,actual:`it moved ${movement}`,rects:current.
rects}}var BULLET_GLYPH=/[•◦▪‣·●○■□–—▸›]/,ONLY_BULLET_GLYPH=new RegExp(`^${BULLET_GLYPH.source}$`),THOUGHT_LABEL=/\b(think|thought|reason|sub-?agent)/i;
function getExclusiveAncestors(match,other){return getAncestors(match.element).filter(ancestor=>!containsNode(ancestor,other.
element))}function getContentLeft({element}){let block=getBlockAncestor(element);return getRect(block).left+block.clientLeft+
parseFloat(getStyle(block).paddingLeft)}function isBulletElement(element,match){let rect=getRect(element);return rect.right<=
match.rect.left+1&&getWidth(rect)>0&&getHeight(intersectRects(rect,match.rect))>0&&(getBoxSignature(getStyle(element))!==
""||element.matches("svg, img")||ONLY_BULLET_GLYPH.test(getRenderedText(element)))}function hasBullet(match,ancestors){let rendersBullet=ancestor=>getStyle(
ancestor).display==="list-item"&&getStyle(ancestor).listStyleType!=="none"||PSEUDO_ELEMENTS.some(pseudoElement=>getStyle(
ancestor,pseudoElement).content!=="none")||getChildElements(ancestor).some(child=>isBulletElement(child,match));return ancestors.
some(rendersBullet)||BULLET_GLYPH.test(getLineContext(match).before)}function hasThoughtLabel(match){let rowText=findRowElements(
match).map(getRenderedText).join(" ");return THOUGHT_LABEL.test(rowText.replace(getLineContext(match).line,""))}function getStyleTraits(match,baseline){
let style=getStyle(match.element),baselineStyle=getStyle(baseline.element),colors=getTextColors(match.element),baselineColors=getTextColors(
baseline.element),ancestors=getExclusiveAncestors(match,baseline),baselineBoxes=new Set(["",...getExclusiveAncestors(baseline,
match).map(ancestor=>getBoxSignature(getStyle(ancestor)))]),hasDecoration=line=>ancestors.some(ancestor=>getStyle(ancestor).
textDecorationLine.includes(line)),sizeRatio=parseFloat(style.fontSize)/parseFloat(baselineStyle.fontSize);return{larger:sizeRatio>
1+.05,smaller:sizeRatio<1-.05,bolder:Number(style.fontWeight)>=Number(baselineStyle.fontWeight)+100||style.webkitTextStrokeWidth!==
baselineStyle.webkitTextStrokeWidth,fontStyle:style.fontStyle!==baselineStyle.fontStyle,letterCase:style.textTransform!==
baselineStyle.textTransform||style.fontVariantCaps!==baselineStyle.fontVariantCaps,fontFamily:style.fontFamily!==baselineStyle.
fontFamily,foreground:getChannelDifference(colors.foreground,baselineColors.foreground)>=16,background:getChannelDifference(
colors.background,baselineColors.background)>=3,box:ancestors.some(ancestor=>!baselineBoxes.has(getBoxSignature(getStyle(
ancestor)))),underline:hasDecoration("underline"),lineThrough:hasDecoration("line-through"),indent:getContentLeft(match)>
getContentLeft(baseline)+4,bullet:hasBullet(match,ancestors),thoughtLabel:hasThoughtLabel(match)}}var ABSOLUTE_TRAITS=new Set(
["underline","lineThrough","bullet","thoughtLabel"]);function hasDistinguishingTrait(match,baseline,traits){let ownTraits=getStyleTraits(
match,baseline),baselineTraits=getStyleTraits(baseline,match);return traits.some(trait=>ownTraits[trait]&&!(ABSOLUTE_TRAITS.
has(trait)&&baselineTraits[trait]))}var TEXT_STYLES={heading:{description:"a heading",traits:["larger","bolder","letterCase"]},bold:{description:"bold text",
traits:["bolder"]},italic:{description:"italic text",traits:["fontStyle"]},struck:{description:"struck-out text",traits:[
"lineThrough"]},list:{description:"a list item",traits:["bullet","indent"]},quote:{description:"a quotation",traits:["bo\
x","indent","fontStyle","foreground","background","bullet"]},code:{description:"code",traits:["fontFamily","background",
"box","foreground"]},link:{description:"a link",traits:["underline","foreground","box"]},nested:{description:"something \
nested",traits:["indent"]},apart:{description:"something set apart",traits:["smaller","fontStyle","fontFamily","foregrou\
nd","background","box","lineThrough","indent","bullet","thoughtLabel"]}};function evaluateStyled({text,style:styleName,beside:baselineText}){
let presence=evaluateSee({text:[text,baselineText]});if(!presence.passed)return presence;let{description,traits}=TEXT_STYLES[styleName],
matches=findShownText(text),[baseline]=findShownText(baselineText),{line}=getLineContext(matches[0],STYLED_CONTEXT_CHARS),
{fontWeight,fontSize}=getStyle(matches[0].element);return{passed:matches.some(match=>hasDistinguishingTrait(match,baseline,
traits)),expected:`${quoteTruncated(text)} to look like ${description}`,actual:`${quoteTruncated(line)} is styled like ${quoteTruncated(
baselineText)} (${fontSize}, weight ${fontWeight})`,rects:[matches[0].rect]}}function getMinContrastRatio({fontSize,fontWeight}){
let largeSizePx=Number(fontWeight)>=700?18.66:24;return parseFloat(fontSize)>=largeSizePx?3:4.5}function evaluateContrast(texts){
let presence=evaluateSee({text:texts});if(!presence.passed)return presence;for(let{element,rect,text}of texts.flatMap(text2=>findShownText(
text2))){let{foreground,background,hasBackgroundImage}=getTextColors(element),minRatio=getMinContrastRatio(getStyle(element)),
ratio=getContrastRatio(foreground,background);if(ratio>=minRatio)continue;let displayedRatio=(Math.floor(ratio*100)/100).
toFixed(2);return{passed:!1,isInconclusive:hasBackgroundImage,expected:`${quoteTruncated(text)} to have a contrast of ${minRatio}\
 to 1`,actual:hasBackgroundImage?"it is on an image, whose colours are unknown":`it has ${displayedRatio} to 1: ${formatRgb(
foreground)} on ${formatRgb(background)}`,rects:[rect]}}return{passed:!0,expected:"enough contrast"}}function evaluateLink({
text,to:urlPrefix}){let matches=findShownText(text),urls=matches.map(({element})=>findEnclosingControl(element)?.href).filter(
Boolean).map(String),absence=matches.length>0?"it is not a link":"it is not shown";return{passed:urls.some(url=>url.toLowerCase().
startsWith(urlPrefix.toLowerCase())),expected:`${quoteTruncated(text)} to be a link to ${quoteTruncated(urlPrefix)}`,actual:urls.
length>0?`it leads to ${quoteTruncated(urls[0])}`:absence,rects:matches.map(({rect})=>rect)}}function negateExpectation(expected){let negated=expected.replace(/ to (?=(be|have|hold|look|reach|stay|lie)\b)/," not t\
o ");return negated===expected?`the opposite of: ${expected}`:negated}function createNegatedEvaluator(assertion,expression){
let{evaluate}=createAssertionCondition(assertion,expression);return()=>{let result=evaluate();if(result.isInconclusive||
result.needsNextFrame)return{...result,passed:!1,value:void 0};let passed=!result.passed;if(assertion.type==="idle")return{
passed,expected:"the turn to look busy",actual:"nothing does"};let{expected,actual="it is so",rects}=result;return{passed,
expected:negateExpectation(expected),actual,rects}}}function createEvaluator(assertion,expression){switch(assertion.type){case"\
see":return createSeeEvaluator(assertion);case"notSee":return()=>evaluateNotSee(assertion);case"announced":return()=>evaluateAnnounced(
assertion);case"order":return()=>evaluateOrder(assertion.texts);case"selected":return()=>evaluateSelected(assertion.text);case"\
styled":return()=>evaluateStyled(assertion);case"contrast":return()=>evaluateContrast(assertion.texts);case"link":return()=>evaluateLink(
assertion);case"measure":return()=>evaluateMeasure(assertion);case"fits":return evaluateFits;case"idle":return evaluateIdle;case"\
anchored":return()=>evaluateAnchored(assertion);case"present":return()=>evaluatePresent(assertion.target);case"enabled":
return()=>evaluateEnabled(assertion.target);case"named":return()=>evaluateNamed(assertion.target);case"focus":return()=>evaluateFocus(
assertion.target);case"value":return()=>evaluateValue(assertion);case"clipboard":return createClipboardEvaluator(assertion.
text);case"script":return()=>evaluateScript(assertion.source,expression);case"not":return createNegatedEvaluator(assertion.
assertion,expression)}}function createAssertionCondition(assertion,expression){if(assertion.type==="look")return{evaluate:mapValue(
createLookEvaluator(assertion),appearance=>({appearance}))};if(assertion.type==="pin")return{evaluate:mapValue(createPinEvaluator(
assertion.target),position=>({position}))};let isNegative=["notSee","anchored","not"].includes(assertion.type)||assertion.
type==="see"&&assertion.count===0;return{evaluate:mapValue(createEvaluator(assertion,expression),()=>null),isNegative}}function getToolNameStatus({text,otherUseCount},{shownText,possiblyShownText}){let pattern=new RegExp(`(?<![a-z\\d])${createTextPattern(
text).source}(?![a-z\\d])`,"giu"),matches=findMatches(pattern).filter(match=>{let{before,after}=getLineContext(match),isInPrompt=isPromptEcho(
match)&&hasMarker(before+after);return isShownInTranscript(match)&&!turnStartSnapshot.hasText(match.node)&&!isInPrompt}),
minOtherCount=shownText.match(pattern)?.length??0,maxOtherCount=minOtherCount+(possiblyShownText.match(pattern)?.length??
0)+otherUseCount;return matches.filter(match=>!isPromptEcho(match)).length>maxOtherCount?"shown":matches.length>minOtherCount?
"ambiguous":"missing"}function evaluateToolNames(query){let value=query.toolCalls.map(names=>{let statuses=names.map(name=>getToolNameStatus(
name,query));return["shown","ambiguous"].find(status=>statuses.includes(status))??"missing"});return{passed:value.every(
status=>status==="shown"),expected:"each to be named",value}}function evaluateNoStaleContent(){let index=getPageIndex(),staleMarkers=[...index.text.matchAll(ANY_MARKER)].filter(([marker])=>!couldBeHexadecimalId(
marker)&&!hasMarker(marker)&&!isPromptOrTitleMarker(marker)),isShown=({index:start,0:marker})=>{let match=createTextMatch(
index,start,start+marker.length);return match!==null&&isShownInTranscript(match)};return{passed:!staleMarkers.slice(-200).
some(isShown),expected:"an empty conversation"}}function hasUnmountedMarkers(){return[...paintMonitor.paintedMarkers].some(
marker=>findShownText(marker).length===0)}function createNextFrameEvaluator(){let frameCount=0;return()=>({passed:frameCount++>
0,needsNextFrame:!0,expected:"a frame"})}var PaintedTextLog=class{#entries=[];start(){paintMonitor.addChangeListener(this.#recordChanges)}#recordChanges=(changedNodes,time)=>{
let elements=[...changedNodes].flatMap(node=>isElement(node)?node:getParent(node)??[]);for(let block of new Set(elements.
filter(element=>element.isConnected).map(getBlockAncestor))){let text=block.checkVisibility()?(block.innerText??"").slice(
-TEXT_LOG_TAIL_CHARS):"";text&&!PROTOCOL_KEYWORD.test(text)&&this.#entries.push({text,time})}};recordPaintTimes(suffixes){
let remaining=new Set(suffixes),suffixLength=[...suffixes[0]??""].length;for(let{text,time}of this.#entries.splice(0)){let characters=text.
toLowerCase().match(/[\p{Alphabetic}\p{N}]/gu)??[];for(let end=suffixLength;end<=characters.length&&remaining.size>0;end++){
let substring=characters.slice(end-suffixLength,end).join("");remaining.delete(substring)&&paintMonitor.timestamps.push(
[substring,time])}}this.start()}},paintedTextLog=new PaintedTextLog;var disclosureExpander=new DisclosureExpander,focusNavigator=new FocusNavigator,parityInspector=new ParityInspector,outlineOverlay=new OutlineOverlay;
function runOnce(run){return{evaluate:()=>createSuccess(run())}}function waitFor(evaluate){return{evaluate:mapValue(evaluate,
()=>null)}}var OPERATIONS={Assert:({assertion},expression)=>createAssertionCondition(assertion,expression),AssertNoStaleContent:()=>waitFor(
evaluateNoStaleContent),MeasureIdleTime:()=>waitFor(()=>({passed:!1,expected:"nothing"})),WaitForFrame:()=>waitFor(createNextFrameEvaluator()),
WaitForStableAppearance:()=>waitFor(createLookEvaluator({})),WaitForViewportWidth:({width})=>waitFor(()=>evaluateViewportWidth(
width)),WaitForFlush:()=>waitFor(createFlushEvaluator()),GetFieldState:({target})=>({evaluate:()=>evaluateFieldState(target)}),
WaitForDraft:({text})=>({evaluate:()=>evaluateDraftState(text)}),BeginTurn:()=>runOnce(startTurn),WatchEnterKey:()=>waitFor(
()=>createSuccess(hitTargetInterceptor.interceptEnter())),LocateClickTarget:({target,willClick})=>({evaluate:createClickTargetEvaluator(
target,{isHover:!willClick})}),TakeMissedTarget:()=>runOnce(()=>hitTargetInterceptor.stop()),LocateTextRange:({text})=>({
evaluate:()=>evaluateTextDrag(text)}),GetSettingState:({target})=>({evaluate:()=>evaluateOnTarget(target,element=>createSuccess(
getSettingState(element)))}),GetNextTabKey:({target})=>({evaluate:()=>focusNavigator.evaluateNextKey(target)}),FinishTrial:()=>runOnce(
()=>writeGuard.finishTrial()),LocateDisclosure:({isFirstRound,reviewsLastClick,mayClick,...query})=>({evaluate:disclosureExpander.
createEvaluator(query,{isFirstRound,reviewsLastClick,mayClick})}),FinishDisclosureClick:()=>runOnce(()=>disclosureExpander.
finishClick()),GetScrollState:({capturesControls})=>({evaluate:createScrollStateEvaluator({capturesSnapshot:capturesControls})}),
HasDroppedMarkers:()=>runOnce(hasUnmountedMarkers),PrepareScreenshot:({numberedRects,secrets,maskedTargets})=>runOnce(()=>{
let texts=secrets.length>0?[]:getTextsToScan(),masks={secretRects:findSecretRects(secrets),volatileRects:findVolatileRects(
maskedTargets),texts};return outlineOverlay.setOutlines(numberedRects),{...masks,unreadableRects:findUnreadableRects()}}),
StartTextJournal:()=>waitFor(()=>createSuccess(paintedTextLog.start())),ReportEndingPaints:({endings})=>waitFor(()=>createSuccess(
paintedTextLog.recordPaintTimes(endings))),FindToolNames:query=>({evaluate:()=>evaluateToolNames(query)}),CaptureParityBaseline:({
query,baseline})=>waitFor(parityInspector.createBaselineEvaluator(baseline,query)),CollectSignatures:({query})=>({evaluate:parityInspector.
createCalibrationEvaluator(query)}),ClassifyRendering:({query})=>({evaluate:parityInspector.createClassificationEvaluator(
query)}),LocateParityCrop:({query})=>runOnce(()=>parityInspector.scrollToCropRect(query)??null)};var livePageState={activity:activityMonitor,paints:paintMonitor,getTime:getPageTime,waitForFrame:immediate=>frameScheduler.
waitForFrame(immediate),invalidateCaches,hasBusyIndicator:()=>findBusyIndicator()!==null,hasFiniteAnimation:()=>document.
getAnimations().some(animation=>isFiniteAnimationRunning(animation,1/0)),hasOtherFrames:()=>window!==top||window.length>
0||paintMonitor.hasSameOriginFrames};var AbsenceTimer=class{#options;#progress;#heldMs=0;#settledMs=0;constructor(options,progress){this.#options=options,this.#progress=
progress}advance(deltaMs,holds){let{graceMs,confirmedAbsenceMs,unconfirmedAbsenceMs,lastEvent}=this.#options,progress=this.#progress,
hasPaintedLastChunk=holds&&lastEvent.isChunk&&progress.hasPaintedLastMessage(),isSettled=holds&&!progress.hasDeferredWork()&&
(hasPaintedLastChunk||!progress.isChunkPending()&&!progress.isResponsePending()&&!progress.isTurnEndPending());this.#heldMs=
holds?this.#heldMs+deltaMs:0,this.#settledMs=isSettled?this.#settledMs+deltaMs:0,hasPaintedLastChunk||(this.#settledMs=Math.
min(this.#settledMs,progress.getTimeSinceTextChange()));let requiredSettledMs=isSettled&&progress.hasPaintedLastMessage()?
confirmedAbsenceMs:unconfirmedAbsenceMs,maxHeldMs=progress.isChunkPending()?graceMs*PENDING_CHUNK_GRACE_FACTOR:graceMs;return this.#heldMs>=
maxHeldMs||this.#settledMs>=requiredSettledMs}};var PageProgress=class{#page;#lastEvent;#startTime;#busyCheck={isBusy:!0,time:-1/0,changedFrameCount:-1};constructor(page,lastEvent,startTime){
this.#page=page,this.#lastEvent=lastEvent,this.#startTime=startTime}#getTimers(){return[...this.#page.activity.timers.values()]}#hasPaintedLastMarker(){
return this.#lastEvent.markers.some(marker=>this.#page.paints.paintedMarkers.has(marker))}hasDeferredWork(){return this.#page.
activity.pendingRequestCount>0||this.#getTimers().some(({isMessageReaction,repeats})=>isMessageReaction&&!repeats)}hasPendingPoll(){
let{lastMarkerPaintTime}=this.#page.paints;return this.#getTimers().some(({startTime,delayMs})=>delayMs>MAX_CLOCK_TICK_MS&&
startTime<lastMarkerPaintTime)}isAnimatingText(){let{lastTextChangeTime,previousTextChangeTime}=this.#page.paints;return this.#page.
getTime()-lastTextChangeTime<MAX_TEXT_ANIMATION_INTERVAL_MS&&lastTextChangeTime-previousTextChangeTime<MAX_TEXT_ANIMATION_INTERVAL_MS}hasPendingWork(){
let{pendingRequestCount,lastFrameRequestTime}=this.#page.activity;return pendingRequestCount>0||this.#page.getTime()-lastFrameRequestTime<
RENDER_DELAY_MS||this.#getTimers().some(({repeats})=>!repeats)||this.isAnimatingText()||this.#page.hasFiniteAnimation()}isChunkPending(){
return this.#lastEvent.isChunk&&!this.#lastEvent.hasUserActed&&!this.#hasPaintedLastMarker()}hasPaintedLastMessage(){return!this.#lastEvent.
hasUserActed&&this.#hasPaintedLastMarker()&&!this.isTurnEndPending()}isQuiescent(){let{markerReceiveTimes,lastSendTime}=this.#page.
activity,receiveTime=Math.min(...this.#lastEvent.markers.map(marker=>markerReceiveTimes.get(marker)??1/0));return!this.#page.
hasOtherFrames()&&receiveTime<1/0&&lastSendTime<receiveTime&&!this.hasPendingWork()&&!this.isTurnEndPending()}haveAllTimersFired(){
let since=Math.max(this.#startTime,this.#page.activity.lastReceiveTime);return this.#getTimers().every(({startTime})=>startTime>
since)&&!this.isAnimatingText()}hasCaughtUp(){if(this.hasPaintedLastMessage())return!this.hasDeferredWork()&&!this.isAnimatingText()&&
!this.hasPendingPoll();let{lastReceiveTime}=this.#page.activity;return this.isQuiescent()&&this.#getTimers().every(({startTime,
delayMs})=>startTime>lastReceiveTime||delayMs<=MAX_CLOCK_TICK_MS)}isResponsePending(){let{markerReceiveTimes,lastSendTime,
lastReceiveTime}=this.#page.activity;return this.#lastEvent.hasUserActed&&(markerReceiveTimes.size===0||lastSendTime>lastReceiveTime)}isTurnEndPending(){
if(!this.#lastEvent.endsTurn||!this.#busyCheck.isBusy)return!1;let{changedFrameCount}=this.#page.paints;return(changedFrameCount!==
this.#busyCheck.changedFrameCount||this.#page.getTime()-this.#busyCheck.time>RENDER_DELAY_MS)&&(this.#busyCheck={isBusy:this.#page.
hasBusyIndicator(),time:this.#page.getTime(),changedFrameCount}),this.#busyCheck.isBusy}getTimeSinceTextChange(){return this.#page.
getTime()-this.#page.paints.lastTextChangeTime}};var RenderWatermark=class{#page;#loadedAssetCount=-1;#paintedMarkerCount=-1;constructor(page){this.#page=page}hasAdvanced(){
return this.#loadedAssetCount!==this.#page.activity.loadedAssetCount||this.#paintedMarkerCount!==this.#page.paints.paintedMarkers.
size}update(){this.#loadedAssetCount=this.#page.activity.loadedAssetCount,this.#paintedMarkerCount=this.#page.paints.paintedMarkers.
size}},QuiescenceTimer=class{#page;#options;#watermark;#elapsedMs;#chunkDelayMs=0;#progressKey="";idleMs;gapMs;constructor(page,options,watermark,carried){
this.#page=page,this.#options=options,this.#watermark=watermark,this.idleMs=watermark.hasAdvanced()?0:carried.idleMs,this.
gapMs=watermark.hasAdvanced()?0:carried.gapMs,this.#elapsedMs=this.idleMs}advance(deltaMs,result,progress){let{graceMs,mismatchGraceMs,
missingGraceMs,isOptional,lastEvent}=this.#options;this.#trackProgress(deltaMs,result,progress);let isMissing=result.isMissing&&
!result.isPartiallyRendered;if(result.isInconclusive||isOptional&&!progress.isChunkPending())this.#elapsedMs+=isOptional&&
progress.hasDeferredWork()?deltaMs*BUSY_GRACE_RATE:deltaMs;else if(progress.hasPaintedLastMessage()){if(progress.hasPendingPoll())
return!1;!progress.hasDeferredWork()&&!progress.isAnimatingText()?this.#elapsedMs+=deltaMs:lastEvent.isChunk&&(this.#elapsedMs+=
deltaMs*BUSY_GRACE_RATE)}else if(progress.isQuiescent()){this.#elapsedMs+=deltaMs;let limitMs2=isMissing||!lastEvent.hasUserActed?
missingGraceMs:mismatchGraceMs;return this.#elapsedMs>=limitMs2&&progress.haveAllTimersFired()}else return!1;let failureGraceMs=isMissing?
missingGraceMs:mismatchGraceMs,limitMs=isOptional||result.isInconclusive?graceMs:failureGraceMs;return this.#elapsedMs>=
limitMs+this.#chunkDelayMs*CHUNK_DELAY_GRACE_FACTOR}#trackProgress(deltaMs,result,progress){let paintedCount=this.#options.
isOptional?0:this.#page.paints.paintedMarkers.size,progressKey=`${this.#page.activity.loadedAssetCount} ${paintedCount} ${result.
expected}`;this.#progressKey&&progressKey!==this.#progressKey?(this.#elapsedMs=0,this.idleMs=this.gapMs=0):this.#watermark.
hasAdvanced()?this.idleMs=this.gapMs=0:deltaMs>0&&progress.hasCaughtUp()&&(this.idleMs+=deltaMs),this.#progressKey=progressKey,
this.#watermark.update(),progress.isChunkPending()&&(this.#chunkDelayMs+=deltaMs)}};var Waiter=class{#page;#watermark;#idleFailure=null;constructor(page){this.#page=page,this.#watermark=new RenderWatermark(
page)}async waitUntil({evaluate,isNegative},options){let page=this.#page,startTime=page.getTime(),carried=this.#getCarriedIdleTime(
options,startTime),quiescenceTimer=new QuiescenceTimer(page,options,this.#watermark,carried),progress=new PageProgress(page,
options.lastEvent,startTime-quiescenceTimer.idleMs),absenceTimer=new AbsenceTimer(options,progress),frameTime=progress.isChunkPending()&&
options.timeoutMs>0?await page.waitForFrame(!1):startTime;page.invalidateCaches();let result=evaluate(),evaluation=this.#recordEvaluation(
page.getTime()-frameTime),deltaMs=0,extraFrameCount=0;for(;;){let{passed,isFinal,needsNextFrame=!1}=result;if(isNegative?
absenceTimer.advance(deltaMs,passed):passed)return{result,idleMs:0};if(!passed&&(isFinal||quiescenceTimer.advance(deltaMs,
result,progress)||frameTime-startTime>=options.timeoutMs)&&(isFinal||!needsNextFrame||extraFrameCount++>=MAX_EXTRA_FRAMES)){
let{idleMs,gapMs}=quiescenceTimer,failure={activityId:options.activityId,idleMs,gapMs,endTime:page.getTime()};return this.#idleFailure=
progress.hasCaughtUp()?failure:null,{result,idleMs:this.#idleFailure?idleMs+gapMs:0}}let previousFrameTime=frameTime;frameTime=
await page.waitForFrame(needsNextFrame),deltaMs=Math.min(frameTime-previousFrameTime,MAX_FRAME_DELTA_MS);let ageMs=frameTime-
evaluation.endTime;(needsNextFrame||page.paints.changedFrameCount!==evaluation.changedFrameCount||ageMs>=POLL_INTERVAL_MS)&&
ageMs>=evaluation.durationMs*EVALUATION_COOLDOWN_FACTOR&&(result=evaluate(),evaluation=this.#recordEvaluation(result.needsNextFrame?
0:page.getTime()-frameTime))}}#getCarriedIdleTime({activityId,lastEvent},time){let previous=this.#idleFailure;return previous?.
activityId!==activityId||!new PageProgress(this.#page,lastEvent,time).hasCaughtUp()?{idleMs:0,gapMs:0}:{idleMs:previous.
idleMs,gapMs:previous.gapMs+time-previous.endTime}}#recordEvaluation(durationMs){return{endTime:this.#page.getTime(),durationMs,
changedFrameCount:this.#page.paints.changedFrameCount}}};var waiter=new Waiter(livePageState);function getFailureKind({isInconclusive,isMissing,missingText}){return isInconclusive?
"inconclusive":missingText?"missingText":isMissing?"missing":"mismatch"}function encodeResult(result){let{passed,expected,
actual="",rects=[],value=null}=result;return passed?{status:"passed",value}:{status:"failed",failure:{kind:getFailureKind(
result),expected,actual:typeof actual=="function"?actual():actual,rects:typeof rects=="function"?rects():rects},value}}function encodeError(error){
let cause=error instanceof Error&&error.name!=="SyntaxError"?error.stack:error;return encodeResult({passed:!1,isInconclusive:!0,
expected:"the page to be readable",actual:String(cause)})}async function waitUntilParsed(){document.readyState==="loadin\
g"&&await new Promise(resolve=>document.addEventListener("readystatechange",resolve,{once:!0}))}async function handleRequest(requestJson,expression){
let startTime=getPageTime(),{operation,argument,context,wait}=parseJson(requestJson);checkContext.update(context),await waitUntilParsed(),
paintMonitor.start();let result,idleMs=0;try{let outcome=await waiter.waitUntil(OPERATIONS[operation](argument,expression),
wait);result=encodeResult(outcome.result),idleMs=outcome.idleMs}catch(error){result=encodeError(error)}let clock={timeOrigin:performance.
timeOrigin,startMs:startTime,endMs:getPageTime()},response={result,idleMs,clock,paints:paintMonitor.takeTimestamps()};return serializeJson(
response)}async function handleFramesRequest(){return await waitUntilParsed(),invalidateCaches(),findCrossOriginFrames()}
overrideWindowSize();paintMonitor.install();activityMonitor.install();writeGuard.install(frameElement?Reflect.get(parent,
"__understudy")?.guardState:void 0);Object.defineProperty(window,"__understudy",{value:{answer:handleRequest,frames:handleFramesRequest,
guardState:writeGuard.state,paints:{painted:paintMonitor.paintedMarkers,stamps:paintMonitor.timestamps,cost:paintMonitor.
cost}},configurable:!0});})();
