// Generated from driver/probe/src/standalone/arrival.js by `./dev probe`. Do not edit.
"use strict";var bundleExports=(()=>{var __defProp=Object.defineProperty;var __getOwnPropDesc=Object.getOwnPropertyDescriptor;var __getOwnPropNames=Object.getOwnPropertyNames;var __hasOwnProp=Object.prototype.hasOwnProperty;var __export=(target,all)=>{for(var name in all)__defProp(target,name,{get:all[name],enumerable:!0})},__copyProps=(to,from,except,desc)=>{
if(from&&typeof from=="object"||typeof from=="function")for(let key of __getOwnPropNames(from))!__hasOwnProp.call(to,key)&&
key!==except&&__defProp(to,key,{get:()=>from[key],enumerable:!(desc=__getOwnPropDesc(from,key))||desc.enumerable});return to};var __toCommonJS=mod=>__copyProps(__defProp({},"__esModule",{value:!0}),mod);var arrival_exports={};__export(arrival_exports,{waitForDocument:()=>waitForDocument});var UNLOAD_POLL_INTERVAL_MS=20;function getNavigationTiming(){return performance.getEntriesByType("navigation")[0]}async function waitForDocument(previousTimeOrigin){
return performance.timeOrigin===previousTimeOrigin?new Promise(resolve=>setTimeout(resolve,UNLOAD_POLL_INTERVAL_MS,null)):
(document.readyState!=="complete"&&!getNavigationTiming()?.domContentLoadedEventStart&&await new Promise(resolve=>{addEventListener(
"DOMContentLoaded",resolve,{capture:!0}),document.addEventListener("readystatechange",event=>document.readyState==="comp\
lete"&&resolve(event))}),getNavigationTiming()?.responseStatus||200)}return __toCommonJS(arrival_exports);})();
