package dev.weir.formats.orc;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.formats.typed.TypedBatch;
import java.util.List;

/** Declares the ORC format. Its reader is apart, so that listing formats loads no library. */
public final class OrcFormat implements Format {
  @Override
  public List<String> extensions() {
    return List.of("orc");
  }

  @Override
  public String name() {
    return "ORC";
  }

  @Override
  public Match match(FileHead head) {
    // A CSV header may start with these letters too, as ORCID does.
    return head.start().startsWith("ORC") && head.end().startsWith("ORC")
        ? Match.SIGNATURE
        : Match.NONE;
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession session) {
    return TypedBatch.read(files, name(), options, session, OrcFileReader::add);
  }
}
