/** Writes a table's quarantine as a sheet, and reads what an operator has corrected in it. */
package dev.weir.pipeline.readmit;
