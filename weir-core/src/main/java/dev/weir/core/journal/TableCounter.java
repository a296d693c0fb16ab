package dev.weir.core.journal;

/** Names a table's running totals. A delivery that is judged again does not add to them. */
public enum TableCounter {
  RECORDS_DELIVERED("Records in deliveries and builds, published or not."),
  RECORDS_LOADED("Records that passed and were published."),
  RECORDS_DELETED("Loaded records that removed their key."),
  RECORDS_QUARANTINED("Records that were published to quarantine."),
  RECORDS_FAILED("Records in deliveries and builds that were blocked."),
  BATCHES_DELIVERED("Deliveries and builds that were judged."),
  BATCHES_FAILED("Deliveries and builds that were blocked."),
  CHECKS_FAILED("Checks that blocked a delivery or a build."),
  CHECKS_WARNED("Checks that warned of a delivery or a build that was published.");

  private final String meaning;

  TableCounter(String meaning) {
    this.meaning = meaning;
  }

  public String meaning() {
    return meaning;
  }
}
