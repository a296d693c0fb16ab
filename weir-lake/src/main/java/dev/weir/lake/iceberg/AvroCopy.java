package dev.weir.lake.iceberg;

import dev.weir.lake.iceberg.io.LakeFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.io.OutputFile;

/** A changed copy of a manifest or a manifest list, which lies beside the original. */
record AvroCopy(String location, long bytes) {
  /** Gives the records of the copy. */
  interface Edit {
    List<GenericRecord> apply(List<GenericRecord> rows, org.apache.avro.Schema schema)
        throws IOException;
  }

  /** Keeps the original's schema and header. The copy's name starts with {@code prefix}. */
  static AvroCopy of(LakeFiles files, String original, String prefix, Edit edit)
      throws IOException {
    String location = files.locations().uri(files.path(original));
    String folder = location.substring(0, location.lastIndexOf('/') + 1);
    OutputFile copy = files.newOutputFile(folder + prefix + UUID.randomUUID() + ".avro");
    try (InputStream in = files.newInputFile(original).newStream();
        DataFileStream<GenericRecord> rows = new DataFileStream<>(in, new GenericDatumReader<>());
        DataFileWriter<GenericRecord> out =
            new DataFileWriter<>(new GenericDatumWriter<GenericRecord>())) {
      rows.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> out.setMeta(key, rows.getMeta(key)));
      out.setCodec(CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL))
          .create(rows.getSchema(), copy.create());
      List<GenericRecord> all = new ArrayList<>();
      rows.forEach(all::add);
      for (GenericRecord row : edit.apply(all, rows.getSchema())) {
        out.append(row);
      }
    }
    return new AvroCopy(copy.location(), files.checksum(copy.location()).orElseThrow().bytes());
  }
}
