/** Defines what an engine must do and may offer, and the session in which work uses one. */
package dev.weir.core.engine;
