package dev.weir.core.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Engine;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Describes the raw copy that takes a file's place once records have been erased from it. The copy
 * has one form for all formats: a zip of this description, and of the remaining records as Parquet.
 * docs/erase.md specifies it.
 *
 * @param format the extension of the format that split the records
 * @param files the original, or the data files of its archive
 * @param untyped see {@link Records#untyped}
 */
public record ErasedCopy(
    int version,
    Original original,
    String format,
    List<File> files,
    List<Column> columns,
    boolean untyped,
    long records,
    long malformed) {
  /** Ends the name of such a copy, and is the {@link DataFile#format} of its files. */
  public static final String EXTENSION = "erased";

  static final int VERSION = 1;
  static final String DESCRIPTION = "copy.json";

  /** This folder has the position and the fields of each record that could be split. */
  static final String FIELDS = "fields";

  /** This folder has the position and the text of each record, and why it is malformed if it is. */
  static final String TEXTS = "texts";

  /**
   * What is still needed of the original's bytes.
   *
   * @param sha256 that of its content after unpacking, which has so many {@code bytes}
   * @param ending how its last line ended
   * @param entries the SHA-256 of each file in its archive
   * @param beginnings the SHA-256 of each earlier delivery's content that it began with
   */
  public record Original(
      String sha256,
      long bytes,
      String ending,
      String md5,
      List<String> entries,
      List<String> beginnings) {}

  /** What follows the delivery's path in a {@link DataFile}'s name and in its delivered path. */
  public record File(String name, String deliveredAs) {}

  /**
   * A column, whose field in the Parquet files is named by its index, as in {@code c0}.
   *
   * @param absentFrom the indexes of the files that lack it
   */
  public record Column(
      String name, Type type, ColumnShape.Stored shape, List<Integer> absentFrom) {}

  static String field(int column) {
    return "c" + column;
  }

  /** Reads the description out of a copy. */
  public static ErasedCopy in(DataFile copy) {
    try (ZipFile zip = new ZipFile(copy.path().toFile())) {
      byte[] json = zip.getInputStream(zip.getEntry(DESCRIPTION)).readAllBytes();
      return Json.read(new String(json, UTF_8), ErasedCopy.class);
    } catch (IOException e) {
      throw WeirException.cannot("read the kept copy of " + copy.name(), e);
    }
  }

  /** Unpacks a copy into a working folder, and returns a file for each that the original had. */
  public static List<DataFile> unpack(DataFile copy, Scratch scratch) {
    Path folder = scratch.newFile(EXTENSION);
    try (ZipFile zip = new ZipFile(copy.path().toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        Path target = folder.resolve(entry.getName()).normalize();
        if (target.startsWith(folder)) {
          Files.createDirectories(target.getParent());
          Files.copy(zip.getInputStream(entry), target);
        }
      }
    } catch (IOException e) {
      throw WeirException.cannot("read the kept copy of " + copy.name(), e);
    }
    List<DataFile> files = new ArrayList<>();
    for (File file : describing(folder).files()) {
      // No such file exists. Its path tells the folder, and the file's index.
      Path place = folder.resolve(String.valueOf(files.size()));
      files.add(
          new DataFile(place, copy.name() + file.name())
              .as(EXTENSION)
              .deliveredAs(copy.name() + file.deliveredAs()));
    }
    return files;
  }

  /** Returns a file as its format knew it, whether or not it is of an erased copy. */
  public static DataFile asDelivered(DataFile file) {
    return file.isErased() ? file.as(describing(folderOf(file)).format()) : file;
  }

  static Path folderOf(DataFile file) {
    return requireNonNull(file.path().getParent());
  }

  static ErasedCopy describing(Path folder) {
    try {
      return Json.read(Files.readString(folder.resolve(DESCRIPTION)), ErasedCopy.class);
    } catch (IOException e) {
      throw WeirException.cannot("read " + folder, e);
    }
  }

  /** Returns the records of the copy that has been unpacked into a folder. */
  Records read(Path folder) {
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    Map<String, ColumnShape> shapes = new HashMap<>();
    for (Column column : columns) {
      Expr value = Sql.column(field(shapes.size()));
      // Another engine may have written it, and engines do not agree on every Parquet type.
      boolean isCast = column.type().stored().filter(column.type()::equals).isPresent();
      items.add((isCast ? value.cast(column.type()) : value).as(column.name()));
      ColumnShape shape = ColumnShape.joining(List.of(column.shape()));
      column.absentFrom().forEach(shape::addFileWithout);
      shapes.put(column.name(), shape);
    }
    Relation texts = parquet(folder.resolve(TEXTS));
    return new Records(
        parquet(folder.resolve(FIELDS)).select(items),
        new Schema(Lists.map(columns, column -> new Field(column.name(), column.type()))),
        records,
        malformed == 0
            ? Records.NONE_MALFORMED
            : texts.where(Sql.column(Records.REASON).isNotNull()),
        malformed,
        untyped,
        List.of(),
        textsIn(texts),
        shapes);
  }

  /** Returns the records of one of its files, as if that had been read alone. */
  Records readOne(DataFile file, Engine engine) {
    Records all = read(folderOf(file));
    int index = Integer.parseInt(String.valueOf(file.path().getFileName()));
    Expr start = Sql.literal(Position.of(index, 0));
    BiFunction<Relation, List<String>, Relation> own =
        (rows, names) ->
            rows.where(Position.FILE_INDEX.eq(Sql.literal(index)))
                .columns(names, Position.VALUE.minus(start).as(Position.COLUMN));
    Schema schema =
        new Schema(
            Lists.filter(
                all.schema().fields(),
                field -> !all.shape(field.name()).filesWithout().get(index)));
    Map<String, ColumnShape> shapes = new HashMap<>();
    columns.forEach(it -> shapes.put(it.name(), ColumnShape.joining(List.of(it.shape()))));
    shapes.keySet().retainAll(schema.names());
    Relation rows = own.apply(all.rows(), schema.names());
    Relation texts =
        own.apply(parquet(folderOf(file).resolve(TEXTS)), List.of(Records.RAW, Records.REASON));
    Relation broken = texts.where(Sql.column(Records.REASON).isNotNull());
    return new Records(
        rows,
        schema,
        engine.count(rows),
        broken,
        engine.count(broken),
        untyped,
        List.of(),
        textsIn(texts),
        shapes);
  }

  private static Records.RawText textsIn(Relation texts) {
    return wanted ->
        texts.where(Position.isIn(wanted)).columns(List.of(Position.COLUMN, Records.RAW));
  }

  private static Relation parquet(Path folder) {
    return new Relation.ParquetFiles(parquetFiles(folder), false);
  }

  /** An engine writes either one file, or a folder of them. */
  static List<Path> parquetFiles(Path written) {
    try (Stream<Path> all = Files.walk(written)) {
      return all.filter(file -> Files.isRegularFile(file) && file.toString().endsWith(".parquet"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw WeirException.cannot("read " + written, e);
    }
  }
}
