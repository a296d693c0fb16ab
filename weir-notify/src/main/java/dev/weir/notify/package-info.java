/** Tells other systems about runs: alerts, lineage events, metrics and JUnit reports. */
package dev.weir.notify;
