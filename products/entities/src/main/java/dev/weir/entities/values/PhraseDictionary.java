package dev.weir.entities.values;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Drops phrases from a text, or writes them in one way. All are matched by sound. */
final class PhraseDictionary {
  static final PhraseDictionary LEGAL_FORMS =
      new PhraseDictionary(
          """
          общество с ограниченной ответственностью,публичное акционерное общество,\
          открытое акционерное общество,закрытое акционерное общество,\
          непубличное акционерное общество,акционерное общество,индивидуальный предприниматель,\
          ооо,оао,зао,пао,нао,ао,ип,тоо,фгуп,гуп,муп,ано,нко,llc,l l c,llp,ltd,limited,\
          limited liability company,public joint stock company,open joint stock company,\
          closed joint stock company,joint stock company,jsc,ojsc,cjsc,pjsc,inc,incorporated,corp,\
          corporation,plc,gmbh,mbh,ag,co kg,bv,b v,nv,n v,sa,s a,sarl,srl,s r l,s p a,pty,oy\
          """,
          "");
  static final PhraseDictionary COMPANY_WORDS =
      new PhraseDictionary(
          "the,and,и,co,company,компания",
          """
          международный=intl,international=intl,торговый дом=тд,группа компаний=гк,\
          научно производственное объединение=нпо,научно производственное предприятие=нпп,\
          brothers=bros,manufacturing=mfg,services=svcs,service=svcs,technologies=tech,\
          technology=tech,associates=assoc,association=assoc,university=univ,group=grp,\
          holdings=holding\
          """);
  static final PhraseDictionary STREET_WORDS =
      new PhraseDictionary(
          """
          улица,ул,проспект,пр т,пр кт,просп,пр,переулок,пер,бульвар,б р,шоссе,набережная,наб,\
          площадь,пл,проезд,город,г,дом,д,квартира,кв,корпус,корп,строение,стр,офис,оф,область,обл,\
          россия,рф,russia,street,st,road,rd,avenue,ave,av,boulevard,blvd,lane,ln,drive,dr,\
          apartment,apt,flat,suite,ste,unit,house,building,bldg,office,strasse\
          """,
          "north=n,south=s,east=e,west=w,place=pl,court=ct,crescent=cres,highway=hwy,square=sq");
  static final PhraseDictionary TOWNS =
      new PhraseDictionary(
          "г,город",
          """
          moscow=москва,мск=москва,спб=санкт петербург,питер=санкт петербург,\
          с петербург=санкт петербург,saint petersburg=санкт петербург,\
          st petersburg=санкт петербург\
          """);
  static final PhraseDictionary TITLES =
      new PhraseDictionary(
          "mr,mrs,ms,miss,dr,prof,sir,dame,rev,herr,frau,г н,г жа,господин,госпожа", "");

  private record Phrase(List<String> words, String replacement) {}

  private final Map<String, List<Phrase>> byFirstWord = new HashMap<>();

  private PhraseDictionary(String dropped, String replaced) {
    for (String phrase : dropped.split(",", -1)) {
      add(phrase, "");
    }
    for (String pair : replaced.isEmpty() ? new String[0] : replaced.split(",", -1)) {
      add(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
    }
    byFirstWord
        .values()
        .forEach(list -> list.sort(Comparator.comparingInt(phrase -> -phrase.words().size())));
  }

  private void add(String phrase, String replacement) {
    List<String> words = LatinText.split(LatinText.sounds(phrase));
    byFirstWord
        .computeIfAbsent(words.get(0), unused -> new ArrayList<>())
        .add(new Phrase(words, LatinText.sounds(replacement)));
  }

  /** Rewrites what {@link LatinText#sounds} gave. */
  String apply(String sounds) {
    List<String> words = LatinText.split(sounds);
    StringJoiner out = new StringJoiner(" ");
    int at = 0;
    while (at < words.size()) {
      Phrase found = startingAt(words, at);
      String word = found == null ? words.get(at) : found.replacement();
      if (!word.isEmpty()) {
        out.add(word);
      }
      at += found == null ? 1 : found.words().size();
    }
    return out.toString();
  }

  boolean occursIn(String sounds) {
    return !apply(sounds).equals(sounds);
  }

  private @Nullable Phrase startingAt(List<String> words, int at) {
    for (Phrase phrase : byFirstWord.getOrDefault(words.get(at), List.of())) {
      int end = at + phrase.words().size();
      if (end <= words.size() && words.subList(at, end).equals(phrase.words())) {
        return phrase;
      }
    }
    return null;
  }
}
