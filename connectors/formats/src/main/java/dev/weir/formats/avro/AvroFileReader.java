package dev.weir.formats.avro;

import dev.weir.core.input.DataFile;
import dev.weir.formats.typed.LegacyCalendar;
import dev.weir.formats.typed.SchemaLimits;
import dev.weir.formats.typed.TypedBatch;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.jspecify.annotations.Nullable;

/** Reads Avro container files to their very end. */
final class AvroFileReader {
  private AvroFileReader() {}

  static void add(DataFile file, TypedBatch batch) throws IOException {
    try (DataFileReader<Object> reader =
        new DataFileReader<>(file.path().toFile(), datumReader(null))) {
      AvroDecoders decoders =
          new AvroDecoders(new SchemaLimits(file), LegacyCalendar.of(reader::getMetaString));
      batch.add(file, decoders.columns(reader.getSchema()), reader);
      // The library takes a block that is cut short for the end of the file.
      if (reader.previousSync() != Files.size(file.path())) {
        throw new IOException("the last block is not whole");
      }
    }
  }

  static GenericDatumReader<Object> datumReader(org.apache.avro.@Nullable Schema written) {
    // The fast reader would load classes that a file's schema names.
    GenericData data = new GenericData().setFastReaderEnabled(false);
    return new GenericDatumReader<>(written, written, data) {
      @Override
      protected Class<?> findStringClass(org.apache.avro.Schema schema) {
        // Keeps the bytes, which a String would repair in silence.
        return CharSequence.class;
      }
    };
  }
}
