@import dev.weir.core.Names
@import dev.weir.core.result.Release
@import java.util.List
@param List<Release> releases
<ul class="card releases">
@for(var release : releases)
  <li><b>Release ${release.release()}</b> @template.time(release.publishedAt()) <span>${release.tables().isEmpty() ? "No table changed" : Names.list(release.tables())}</span></li>
@endfor
</ul>
