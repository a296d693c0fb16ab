/** Delivers the tables of {@code from: database}, and checks tables where they are. */
package dev.weir.jdbc;
