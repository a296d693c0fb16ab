package dev.weir.kafka.rows;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Type;
import dev.weir.formats.debezium.EventTable;
import dev.weir.formats.debezium.RowSchema;
import dev.weir.kafka.broker.KafkaTopic;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Describes the table that messages are loaded into.
 *
 * @param columns empty if the first messages are to decide them
 * @param required the undeclared fields that {@code delete_when} reads
 * @param types the types that the contract declares, by column
 * @param zoned the columns that have a time zone of their own
 * @param key the delivered columns that give the key under {@code load: merge}, and otherwise none
 * @param removed columns that the table has and its contract no longer declares
 * @param events the same table, as change events need to know it
 */
record TargetTable(
    List<String> columns,
    List<String> required,
    Map<String, Type> types,
    Set<String> zoned,
    Contract.ExtraColumns extra,
    List<String> key,
    Set<String> removed,
    boolean hasIntegerKeys,
    EventTable events)
    implements Serializable {
  static final String PARTITION = "kafka_partition";
  static final String OFFSET = "kafka_offset";
  static final String TIMESTAMP = "kafka_timestamp";
  static final String KEY = "kafka_key";
  static final String HEADERS = "kafka_headers";

  /** The columns that are filled from a message itself, if a table has them. */
  static final List<String> ENVELOPE = List.of(PARTITION, OFFSET, TIMESTAMP, KEY, HEADERS);

  static final Map<String, Type> ENVELOPE_TYPES =
      Map.of(PARTITION, Type.INT, OFFSET, Type.BIGINT, TIMESTAMP, Type.TIMESTAMPTZ, KEY, Type.TEXT);

  static TargetTable of(
      Contract contract, List<String> expected, List<String> required, Set<String> removed) {
    EventTable events = EventTable.of(contract, expected);
    return new TargetTable(
        expected,
        required,
        contract.columns().stream()
            .filter(column -> column.type() != null)
            .collect(Collectors.toMap(ColumnSpec::name, column -> requireNonNull(column.type()))),
        contract.columns().stream()
            .filter(column -> column.adjustment().zone() != null)
            .map(ColumnSpec::name)
            .collect(Collectors.toSet()),
        expected.isEmpty() ? Contract.ExtraColumns.KEEP : contract.extraColumns(),
        events.key(),
        removed,
        contract.origin() instanceof KafkaTopic topic && topic.hasIntegerKeys(),
        events);
  }

  /** Finds the column of a field by its name or an alias. */
  Optional<String> columnOf(String field) {
    return match(field, columns).or(() -> events.findByAlias(field).map(EventTable.Column::name));
  }

  /**
   * Finds a column whose name differs from a field's only by signs, such as price from price ($).
   */
  Optional<String> lookalikeOf(String field) {
    return Lists.find(
            events.columns(),
            column ->
                Stream.concat(Stream.of(column.name()), column.aliases().stream())
                    .map(Names::letters)
                    .anyMatch(Names.letters(field)::equals))
        .map(EventTable.Column::name);
  }

  /** Finds the name that a field means, whatever its case and punctuation. */
  static Optional<String> match(String field, List<String> names) {
    if (names.contains(field)) {
      return Optional.of(field);
    }
    List<String> alike =
        names.stream().filter(name -> Names.loose(name).equals(Names.loose(field))).toList();
    return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
  }

  /** Returns the column of a field, if that must be decoded as its connector says. */
  Optional<EventTable.Column> decoding(String field, RowSchema encodings) {
    return events
        .find(field)
        .filter(column -> column.parse() == null && encodings.isEncoded(field, column.type()));
  }
}
