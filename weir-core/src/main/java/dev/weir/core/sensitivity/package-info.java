/** Decides for a whole project which columns' values may be shown. */
package dev.weir.core.sensitivity;
