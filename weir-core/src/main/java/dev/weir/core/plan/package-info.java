/** Plans and runs the fewest queries that give the metrics which checks ask for. */
package dev.weir.core.plan;
