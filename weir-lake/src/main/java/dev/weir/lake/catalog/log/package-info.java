/** The files of the catalog log, from which a lost catalog is rebuilt. */
package dev.weir.lake.catalog.log;
