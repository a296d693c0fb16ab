/** Writes the result of a check in the JSON of Great Expectations. */
package dev.weir.report.json;
