/** Words each command's result for a terminal or a log. */
package dev.weir.report.text;
