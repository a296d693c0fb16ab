/**
 * Turns records into a typed batch, sets failing rows aside, and gives a verdict. It also says what
 * append, merge and replace do to a table.
 */
package dev.weir.core.gate;
