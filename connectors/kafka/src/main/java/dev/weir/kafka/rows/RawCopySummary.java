package dev.weir.kafka.rows;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Type;
import dev.weir.formats.debezium.EventUnwrapper;
import dev.weir.formats.typed.UnfitValueException;
import dev.weir.kafka.decode.DecoderCache;
import dev.weir.kafka.decode.MessageDecoder;
import dev.weir.kafka.raw.KafkaMessage;
import dev.weir.kafka.raw.RawCopyReader;
import dev.weir.kafka.raw.SchemaIdPrefix;
import dev.weir.kafka.registry.RegisteredSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Summarises a raw copy without decoding a value, and refuses a schema that does not fit. */
final class RawCopySummary {
  private static final int MOST_LISTED = 8;

  private final Map<Integer, long[]> offsets = new TreeMap<>();
  private final Map<String, Type> types = new HashMap<>(TargetTable.ENVELOPE_TYPES);
  private final Set<String> notes = new LinkedHashSet<>();
  private long tombstones;

  RawCopySummary(
      DataFile file, Contract contract, TargetTable target, Map<String, RegisteredSchema> late) {
    Set<MessageDecoder> fitted = new HashSet<>();
    try (RawCopyReader range = new RawCopyReader(file, late)) {
      DecoderCache codecs = new DecoderCache(file, range.schemas());
      for (KafkaMessage message = range.next(); message != null; message = range.next()) {
        long offset = message.offset();
        offsets.computeIfAbsent(message.partition(), unused -> new long[] {offset, offset})[1] =
            offset;
        tombstones += message.value() == null && !target.key().isEmpty() ? 1 : 0;
        SchemaIdPrefix frame = SchemaIdPrefix.ofValue(message);
        try {
          MessageDecoder codec = frame == null ? null : codecs.of(frame);
          if (frame != null && codec != null && fitted.add(codec)) {
            fit(frame.id(), codec, contract, target);
          }
        } catch (UnfitValueException quarantinedWhenRead) {
          // The fault is this one message's, so it is quarantined and the schema is not refused.
        }
      }
    }
    types.keySet().removeAll(target.types().keySet());
  }

  private void fit(String id, MessageDecoder codec, Contract contract, TargetTable target) {
    if (new EventUnwrapper(target.events()).describesEvents(codec.fields())) {
      SchemaContractMatcher.verifyEvents(id, codec, contract, target);
      return;
    }
    List<String> lacking = SchemaContractMatcher.verify(id, codec, contract, target);
    if (!lacking.isEmpty()) {
      notes.add("null for " + Names.list(lacking) + ", which schema " + id + " does not have");
    }
    for (Field field : codec.fields().fields()) {
      if (!codec.isJson() && field.type().stored().isPresent()) {
        types.put(target.columnOf(field.name()).orElse(field.name()), field.type());
      }
    }
  }

  /** Returns the types that schemas give to columns for which the contract gives none. */
  Map<String, Type> types() {
    return types;
  }

  List<String> notes() {
    List<String> all = new ArrayList<>();
    offsets.forEach(
        (partition, range) -> {
          if (all.size() < MOST_LISTED) {
            all.add("partition " + partition + " offsets " + range[0] + "-" + range[1]);
          }
        });
    if (offsets.size() > MOST_LISTED) {
      all.add(Plural.of(offsets.size() - MOST_LISTED, "more partition"));
    }
    if (tombstones > 0) {
      all.add(Plural.of(tombstones, "tombstone"));
    }
    all.addAll(notes);
    return all;
  }
}
