/** Reads a file that a spreadsheet may have saved, and tells its edits from its damage. */
package dev.weir.pipeline.readmit.sheet;
