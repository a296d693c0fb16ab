package dev.weir.kafka.rows;

import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.MessageRecords;
import dev.weir.core.gate.TopicRangeFormat;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ErasableFormat;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.origin.Topic;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.kafka.broker.KafkaTopic;
import dev.weir.kafka.raw.RawCopyReader;
import dev.weir.kafka.registry.RegisteredSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the raw copy of a range of messages as records. It needs no broker and no registry. */
public final class KafkaRawFormat implements TopicRangeFormat, ErasableFormat {
  @Override
  public List<String> extensions() {
    return List.of(Topic.EXTENSION);
  }

  @Override
  public String name() {
    return "";
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession session) {
    return new Rows(
            TargetTable.of(Contract.of("", List.of()), List.of(), List.of(), Set.of()), Map.of())
        .read(files, options, session);
  }

  @Override
  public MessageRecords read(
      DataFile file,
      Contract contract,
      List<String> expected,
      List<String> required,
      Set<String> removed,
      @Nullable Settings project,
      EngineSession session) {
    TargetTable target = TargetTable.of(contract, expected, required, removed);
    LateRegisteredSchemas late =
        project != null && contract.origin() instanceof KafkaTopic topic
            ? LateRegisteredSchemas.of(file, topic, project)
            : LateRegisteredSchemas.NONE;
    RawCopySummary found;
    try {
      found = new RawCopySummary(file, contract, target, late.found());
    } catch (WeirException misfit) {
      if (late.found().isEmpty()) {
        throw misfit;
      }
      // A stray id may since have gone to another topic's schema, which must not block for ever.
      found = new RawCopySummary(file, contract, target, Map.of());
      late = new LateRegisteredSchemas(Map.of(), List.of(misfit.getMessage()));
    }
    Records read =
        new Rows(target, late.found())
            .read(List.of(file), ReadOptions.NONE.expecting(expected), session);
    Map<String, ColumnShape> shapes = new HashMap<>(read.shapes());
    found.types().forEach((column, type) -> shapes.put(column, ColumnShape.of(type)));
    Records records =
        new Records(
            read.rows(),
            read.schema(),
            read.count(),
            read.malformed(),
            read.malformedCount(),
            read.untyped(),
            Sql.concat(found.notes(), late.notes()),
            read.rawText(),
            shapes);
    return new MessageRecords(records, new MessageLocator(file, session));
  }

  @Override
  public void copyWithout(DataFile file, long[] positions, OutputStream out) throws IOException {
    RawCopyReader.copyWithout(file, positions, out);
  }

  private static final class Rows extends KeyedFormat {
    private final TargetTable target;
    private final Map<String, RegisteredSchema> late;

    Rows(TargetTable target, Map<String, RegisteredSchema> late) {
      this.late = late;
      this.target = target;
    }

    @Override
    public List<String> extensions() {
      return List.of(Topic.EXTENSION);
    }

    @Override
    protected boolean isMarkup() {
      return false;
    }

    @Override
    protected KeyedRecordReader open(Text text, ReadOptions options) {
      return new MessageRowReader(text.file(), target, late);
    }
  }
}
