/** Decides which values of a lake may be shown, and marks the tables of a release accordingly. */
package dev.weir.pipeline.disclosure;
