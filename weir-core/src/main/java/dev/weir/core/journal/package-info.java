/** Defines what reports and alerts may read of a lake's past runs. */
package dev.weir.core.journal;
