package dev.weir.lake.iceberg;

import dev.weir.lake.iceberg.io.LakeFiles;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.LocationProvider;

/**
 * Gives Iceberg one state of a table to read or to build on. Only a {@link MultiTableCommit}
 * publishes, because Iceberg's own commit would replay a change onto rows that nobody checked.
 */
record ReadOnlyTableOperations(TableMetadata current, LakeFiles io) implements TableOperations {

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    throw new UnsupportedOperationException("Tables are published together, by a Commit");
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return io.locations().uri(io.path(current.location())) + "/metadata/" + fileName;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), current.properties());
  }
}
