package dev.weir.formats.avro;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.formats.typed.TypedBatch;
import java.util.List;

/** Declares the Avro format. Its reader is apart, so that listing formats loads no library. */
public final class AvroFormat implements Format {
  @Override
  public List<String> extensions() {
    return List.of("avro");
  }

  @Override
  public String name() {
    return "Avro";
  }

  @Override
  public Match match(FileHead head) {
    return head.start().startsWith("Obj\1") ? Match.SIGNATURE : Match.NONE;
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession session) {
    return TypedBatch.read(files, name(), options, session, AvroFileReader::add);
  }
}
