package dev.weir.core.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.WrittenFile;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes an {@link ErasedCopy}.
 *
 * @param path that of the delivery
 * @param files the delivery's files after unpacking
 * @param tableNames the names of the table's columns and of their fields
 */
public record ErasedCopyWriter(
    EngineSession session,
    String path,
    List<DataFile> files,
    ErasedCopy.Original original,
    Set<String> tableNames) {
  private static final List<String> TEXT = List.of(Position.COLUMN, Records.RAW, Records.REASON);

  /** Writes these records, which are the ones that remain. */
  public void write(Records records, OutputStream out) throws IOException {
    Relation sound =
        records
            .rawText()
            .of(records.rows().select(Position.ITEM))
            .columns(
                List.of(Position.COLUMN, Records.RAW), Sql.NULL.cast(Type.TEXT).as(Records.REASON));
    WrittenFile texts =
        session
            .writer()
            .writeWorkingFile(
                records.malformedCount() == 0
                    ? sound
                    : Sql.union(sound, records.malformed().columns(TEXT)));
    Format format = Format.of(ErasedCopy.asDelivered(files.get(0)));
    Set<String> unused = format.omitsNulls() ? unusedKeys(records) : Set.of();

    List<ErasedCopy.Column> columns = new ArrayList<>();
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    for (Field field : records.schema().fields()) {
      if (!unused.contains(field.name())) {
        ColumnShape shape = records.shape(field.name());
        items.add(Sql.column(field.name()).as(ErasedCopy.field(columns.size())));
        columns.add(
            new ErasedCopy.Column(
                field.name(),
                field.type(),
                shape.stored(key -> !unused.contains(key)),
                shape.filesWithout().stream().boxed().toList()));
      }
    }
    WrittenFile fields = session.writer().writeWorkingFile(records.rows().select(items));
    ErasedCopy description =
        new ErasedCopy(
            ErasedCopy.VERSION,
            original,
            format.extensions().get(0),
            Lists.map(
                files, file -> new ErasedCopy.File(rest(file.name()), rest(file.deliveredAs()))),
            columns,
            records.untyped(),
            records.count(),
            records.malformedCount());

    ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16));
    zip.setLevel(Deflater.BEST_SPEED);
    zip.putNextEntry(new ZipEntry(ErasedCopy.DESCRIPTION));
    zip.write(Json.pretty(description).getBytes(UTF_8));
    move(fields, ErasedCopy.FIELDS, zip);
    move(texts, ErasedCopy.TEXTS, zip);
    zip.finish();
    zip.flush();
  }

  private String rest(String name) {
    return name.substring(path.length());
  }

  private static void move(WrittenFile written, String folder, ZipOutputStream zip)
      throws IOException {
    int number = 0;
    for (Path part : ErasedCopy.parquetFiles(written.path())) {
      zip.putNextEntry(new ZipEntry(folder + "/" + number++ + ".parquet"));
      Files.copy(part, zip);
    }
    Scratch.deleteTree(written.path());
  }

  /**
   * Returns the keys that neither the table nor a remaining record has. In JSON and XML a key may
   * be a value, such as an e-mail address, so those of the erased records must go with them.
   */
  private Set<String> unusedKeys(Records records) {
    Set<String> keys = new HashSet<>(records.schema().names());
    records.shapes().values().forEach(shape -> addKeys(shape, keys));
    Set<String> known = tableNames.stream().map(Names::loose).collect(Collectors.toSet());
    keys.removeIf(key -> known.contains(Names.loose(key)));
    if (!keys.isEmpty()) {
      List<String> names = records.schema().names();
      Set<String> nested = Set.copyOf(Lists.filter(names, name -> records.shape(name).isNested()));
      session
          .engine()
          .query(
              records.rows().columns(names),
              row -> {
                for (int i = 0; i < names.size() && !keys.isEmpty(); i++) {
                  Object value = row.values().get(i);
                  if (value != null) {
                    keys.remove(names.get(i));
                    if (nested.contains(names.get(i))) {
                      removeKeys(value.toString(), keys);
                    }
                  }
                }
              });
    }
    return keys;
  }

  private static void addKeys(ColumnShape shape, Set<String> keys) {
    ColumnShape.Stored stored = shape.stored(key -> true);
    Deque<ColumnShape.Stored> left = new ArrayDeque<>(List.of(stored));
    while (!left.isEmpty()) {
      ColumnShape.Stored next = left.pop();
      keys.addAll(next.members().keySet());
      left.addAll(next.members().values());
      Optional.ofNullable(next.element()).ifPresent(left::add);
    }
  }

  private static void removeKeys(String json, Set<String> keys) {
    try (JsonParser parser = Json.FACTORY.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.FIELD_NAME) {
          keys.remove(parser.currentName());
        }
      }
    } catch (IOException scalarAmongObjects) {
      // Such a value is spelled as in its file, and has no keys.
    }
  }
}
