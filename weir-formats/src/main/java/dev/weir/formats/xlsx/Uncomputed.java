package dev.weir.formats.xlsx;

import static java.util.Objects.requireNonNull;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.weir.formats.archive.Zip;
import java.io.IOException;
import java.io.InputStream;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/**
 * Tells a formula that was never computed from one that gave empty text. The library reports both
 * alike, so a sheet that has either is read once more for its cells' types.
 */
final class Uncomputed {
  private final Zip zip;
  private final Sheet sheet;
  private @Nullable Map<Integer, BitSet> textResults;

  Uncomputed(Zip zip, Sheet sheet) {
    this.zip = zip;
    this.sheet = sheet;
  }

  boolean is(Cell cell) throws IOException, XMLStreamException {
    if (cell.getFormula() == null || cell.getValue() != null) {
      return false;
    }
    if (cell.getRawValue() == null) {
      return true;
    }
    if (textResults == null) {
      textResults = findTextResults();
    }
    BitSet rows = textResults.get(cell.getColumnIndex());
    return rows == null || !rows.get(cell.getAddress().getRow());
  }

  private Map<Integer, BitSet> findTextResults() throws IOException, XMLStreamException {
    Map<String, String> targets = new HashMap<>();
    each(
        "xl/_rels/workbook.xml.rels",
        "Relationship",
        xml ->
            targets.put(xml.getAttributeValue(null, "Id"), xml.getAttributeValue(null, "Target")));
    String target = requireNonNull(targets.get(sheet.getId()));
    Map<Integer, BitSet> found = new HashMap<>();
    each(
        target.startsWith("/") ? target.substring(1) : "xl/" + target,
        "c",
        xml -> {
          String reference = xml.getAttributeValue(null, "r");
          if (reference != null && "str".equals(xml.getAttributeValue(null, "t"))) {
            CellAddress at = new CellAddress(reference);
            found.computeIfAbsent(at.getColumn(), unused -> new BitSet()).set(at.getRow());
          }
        });
    return found;
  }

  private void each(String part, String element, Consumer<XMLStreamReader> action)
      throws IOException, XMLStreamException {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    try (InputStream in = zip.open(part)) {
      XMLStreamReader xml = factory.createXMLStreamReader(in);
      while (xml.hasNext()) {
        if (xml.next() == XMLStreamReader.START_ELEMENT && xml.getLocalName().equals(element)) {
          action.accept(xml);
        }
      }
    }
  }
}
