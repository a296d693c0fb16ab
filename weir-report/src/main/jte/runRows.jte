@import dev.weir.core.Plural
@import dev.weir.core.journal.RunSummary
@import java.util.List
@param SiteLinks site
@param List<RunSummary> runs
<div class="card"><table class="list">
<thead><tr><th scope="col">Run</th><th scope="col">Result</th><th scope="col" class="wide">Tables</th><th scope="col" class="number">Records</th><th scope="col" class="number">Quarantined</th><th scope="col" class="number">Release</th><th scope="col">When</th></tr></thead>
<tbody>
@for(var run : runs)
!{var badge = RunListView.badge(run);}
<tr data-item="${badge.style()}"><th scope="row"><a href="${site.run(run.run())}">Run ${run.run()}</a></th><td>@template.badge(badge)</td><td class="wide muted">${RunListView.what(run)}</td><td class="number" data-label="Records">${Plural.number(run.delivered())}</td><td class="number" data-label="Quarantined">${Plural.number(run.rejected())}</td><td class="number" data-label="Release">@if(run.release() == null)–@else${run.release()}@endif</td><td class="muted">@template.time(run.at())</td></tr>
@endfor
</tbody>
</table></div>
