package dev.weir.kafka;

import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.Settings;
import dev.weir.core.engine.Workbench;
import dev.weir.core.source.DataFile;
import dev.weir.core.source.MessageFormat;
import dev.weir.core.source.Messages;
import dev.weir.core.source.ReadOptions;
import dev.weir.core.source.Records;
import dev.weir.core.source.Shape;
import dev.weir.core.source.Topic;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.RecordReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The raw copy of a range of messages. It needs neither a broker nor a registry. */
public final class RangeFormat implements MessageFormat {
  @Override
  public List<String> extensions() {
    return List.of(Topic.EXTENSION);
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, Workbench bench) {
    return new Rows(Target.of(Contract.of("", List.of()), List.of(), Set.of()), Map.of())
        .read(files, options, bench);
  }

  @Override
  public Messages read(
      DataFile file,
      Contract contract,
      List<String> expected,
      Set<String> removed,
      @Nullable Settings project,
      Workbench bench) {
    Target target = Target.of(contract, expected, removed);
    LateSchemas late =
        project != null && contract.origin() instanceof KafkaTopic topic
            ? LateSchemas.of(file, topic, project)
            : LateSchemas.NONE;
    Inventory found;
    try {
      found = new Inventory(file, contract, target, late.found());
    } catch (WeirException misfit) {
      if (late.found().isEmpty()) {
        throw misfit;
      }
      // A stray id may since have gone to another topic's schema, which must not block for ever.
      found = new Inventory(file, contract, target, Map.of());
      late = new LateSchemas(Map.of(), List.of(misfit.getMessage()));
    }
    Records read =
        new Rows(target, late.found())
            .read(List.of(file), ReadOptions.NONE.expecting(expected), bench);
    Map<String, Shape> shapes = new HashMap<>(read.shapes());
    found.types().forEach((column, type) -> shapes.put(column, Shape.of(type)));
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
    Places places = new Places(file, bench);
    return new Messages(
        records,
        found.hasTombstones() ? places.tombstones() : new Relation.Empty(Schema.NONE),
        places);
  }

  private static final class Rows extends KeyedFormat {
    private final Target target;
    private final Map<String, KeptSchema> late;

    Rows(Target target, Map<String, KeptSchema> late) {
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
    protected RecordReader open(Text text, ReadOptions options) {
      return new MessageRows(text.file(), target, late);
    }
  }
}
