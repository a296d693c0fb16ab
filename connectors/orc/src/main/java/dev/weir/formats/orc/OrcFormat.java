package dev.weir.formats.orc;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import java.util.List;

/** ORC files. Apart from its reader, so that listing the formats loads no library. */
public final class OrcFormat implements Format {
  @Override
  public List<String> extensions() {
    return List.of("orc");
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession bench) {
    return OrcFileReader.read(files, bench);
  }
}
