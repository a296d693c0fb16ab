/** Detects what each column holds, and normalises its values so that they can be compared. */
package dev.weir.entities.values;
