// Generated from driver/probe/src/standalone/storage.js by `./dev probe`. Do not edit.
"use strict";var bundleExports=(()=>{var __defProp=Object.defineProperty;var __getOwnPropDesc=Object.getOwnPropertyDescriptor;var __getOwnPropNames=Object.getOwnPropertyNames;var __hasOwnProp=Object.prototype.hasOwnProperty;var __export=(target,all)=>{for(var name in all)__defProp(target,name,{get:all[name],enumerable:!0})},__copyProps=(to,from,except,desc)=>{
if(from&&typeof from=="object"||typeof from=="function")for(let key of __getOwnPropNames(from))!__hasOwnProp.call(to,key)&&
key!==except&&__defProp(to,key,{get:()=>from[key],enumerable:!(desc=__getOwnPropDesc(from,key))||desc.enumerable});return to};var __toCommonJS=mod=>__copyProps(__defProp({},"__esModule",{value:!0}),mod);var storage_exports={};__export(storage_exports,{prepareStorage:()=>prepareStorage});function prepareStorage(appOrigin,entries){
if(!(frameElement||location.origin==="null"))try{if(sessionStorage.clear(),location.origin===appOrigin)for(let[key,value]of Object.
entries(entries))localStorage.setItem(key,value)}catch{}}return __toCommonJS(storage_exports);})();
