/** Finds the keys of a contract that would read a file: for a blocked delivery, and for a draft. */
package dev.weir.core.suggest;
