/** Writes and publishes Data Docs. Each view class feeds a template in {@code src/main/jte}. */
package dev.weir.report.docs;
