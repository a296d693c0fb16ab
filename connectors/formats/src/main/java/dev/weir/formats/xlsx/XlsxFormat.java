package dev.weir.formats.xlsx;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import java.util.List;

/** Excel workbooks. Apart from its reader, so that listing the formats loads no library. */
public final class XlsxFormat implements Format {
  @Override
  public List<String> extensions() {
    return List.of("xlsx", "xlsm", "xls");
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession bench) {
    return new XlsxReader(options, bench).read(files);
  }
}
