// The common English captions and icon names of controls. `ui` in the configuration overrides them.

export const KEYWORDS = {
  composer:
    /\b(message|ask|prompt|chat|reply|say|send|type|write|tell|describe|talk|agent|assistant|anything|help|task)/i,
  composerClass: /\b(composer|prompt|chat|message)\b/i,
  notComposer:
    /\b(search|filter|find|rename|title|url|address|password|token|api key|user ?name|e-?mail|directory|folder|terminal|system prompt)\b/i,
  send: /^\W*(send|submit|ask|go|post)\b(?! (feedback|again))|^[↑➤➔→⏎↵⬆]\W*$/iu,
  sendIcon: /\b(send|submit|paper ?plane|arrow up)\b/i,
  stop: /^\W*(stop|interrupt|abort|halt)\b(?! (all|record|dictat|listen|server|kernel|the kernel))|^\W*cancel( (the )?(generat|response|turn|run|prompt|request|reply)\w*)?\W*$|^[■◼⏹▪]\W*$/iu,
  stopIcon: /\b(stop|square|abort|interrupt)\b/i,
  jump: /\b(latest|newest|bottom|(scroll|jump|go) (down|to (the )?(end|last|present))|(new|unread|last) (message|text|output|content|activity)s?|follow|resume (auto-?)?scroll\w*)\b|[↓⬇⇣]/iu,
  jumpIcon: /\b(bottom|jump|latest|arrow down|down arrow|chevrons? down)\b/i,
  notJump: /\b(copy|edit|retry|regenerate|delete|share|like|dislike|top|stop|cancel|send|more|download|reply)\b/i,
  copyIcon: /\b(copy|clipboard)\b/i,
  allow: /\b(allow|approve|accept|permit|grant|yes|proceed|run|ok|check)\b|[✓✔👍]/iu,
  reject: /\b(reject|deny|decline|refuse|block|disallow|no|never|don['’]?t|do not|skip)\b|[✕✗✘×👎]/iu,
  always: /\b(always|never|all|session|remember|forever|ask again)\b/i,
  command:
    /^\W*(revert|undo|redo|delete|remove|discard|apply|restore|reset|roll ?back|retry|re-?run|regenerate|commit|push|merge|archive|clear|kill|fork|share)\b/i,
  reveal:
    /\b(expand|show|view|details?|more|output|diff|result|steps?|tools?|calls?|actions?|thought|thinking|reasoning|worked|plan|tasks?|to-?dos?|options)\b|[▸▶›⌄▾]/iu,
};

/** The controls that only their caption identifies. The keys are the names that `ui` and scenarios use. */
export const CONTROL_CAPTIONS = /** @type {Record<string, RegExp>} */ ({
  new_chat: /^\W*(new|start( a)?( new)?|create( a)?( new)?) (chat|conversation|session|thread|task)\b/i,
  history:
    /^\W*((open|show|toggle) )?(the )?((chat|saved|past|recent|previous) )?(history|chats|conversations|sessions|threads)\b/i,
  copy: /^\W*copy\b/i,
  again: /\b(ask again|edit and resend|reuse prompt|restore prompt)\b/i,
  auto_approve: /\b(auto[- ]?(approve|allow|accept)|yolo|bypass permissions)/i,
  submit: /^\W*(submit|confirm|done|answer|respond|accept|continue|apply|ok|send answers?)\b/i,
  next: /^\W*next\b/i,
  back: /^\W*(back|previous)\b/i,
  skip: /^\W*(skip|decline)\b(?! to)/i,
  dismiss: /^\W*(dismiss|cancel|close)\b|^[✕×]$/iu,
  other: /^[\W\d]*other\b/i,
  collapse: /^\W*(collapse|minimi[sz]e|expand)\b/i,
  discuss: /\b(chat about|discuss)\b/i,
});
