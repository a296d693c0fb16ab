@import dev.weir.core.Plural
@import dev.weir.core.result.Release
@import java.util.List
@param Overview overview
@param List<Release> releases
<section class="card headline ${Badge.of(overview.worst()).style()}">
  <h1>${overview.headline()}</h1>
  @if(releases.isEmpty())
    <p class="latest">Nothing has been published yet.</p>
  @else
    <p class="latest">Readers see <a href="#releases">release ${releases.get(0).release()}</a>, published @template.time(releases.get(0).publishedAt()).</p>
  @endif
  @if(overview.tables().isEmpty())
    <p>Describe a table in <code>tables/NAME.yml</code>, then run <code>weir run</code>.</p>
  @else
    <dl class="figures">
      @for(var condition : overview.conditions())
        <div><dt>@template.badge(Badge.of(condition))</dt><dd>${Plural.of(overview.namesIn(condition).size(), "table")}</dd></div>
      @endfor
      <div><dt>Published rows</dt><dd>${Plural.number(overview.rows())}</dd></div>
      <div><dt>In quarantine</dt><dd>${Plural.number(overview.quarantined())}</dd></div>
    </dl>
  @endif
</section>
