/** Opens a lake, which keeps raw copies of deliveries and publishes Iceberg tables in releases. */
package dev.weir.lake;
