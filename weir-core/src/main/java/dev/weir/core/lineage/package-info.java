/** Follows the columns of a user's query back to the columns of the tables that it reads. */
package dev.weir.core.lineage;
