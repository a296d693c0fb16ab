/** Runs the SQL tree on Spark. Programs check their data frames with {@code WeirSpark}. */
package dev.weir.spark;
