/** Words results for people and tools. It reads only results, and never a lake. */
package dev.weir.report;
