@import dev.weir.core.Plural
@import dev.weir.report.ShellCommands
@param SiteLinks site
@param EntityView view
<section id="entities">
<div class="heading"><h2>Entities</h2><p class="muted">${view.headline()}</p></div>
<div class="card padded">
<ul class="shares reasons">@for(var band : view.bands())<li data-item style="--w:${BarChart.percent(band.entities(), view.total())}%"><span>${band.label()}</span><span>${Plural.number(band.entities())}</span></li>@endfor</ul>
<h3>${Plural.of(view.found().doubtCount(), "doubtful pair")}</h3>
@if(!view.found().doubts().isEmpty())
<div class="scroll" tabindex="0" role="group" aria-label="The most doubtful pairs"><table class="list">
<thead><tr><th scope="col">Record</th><th scope="col">Other record</th><th scope="col" class="number">Chance of a match</th><th scope="col" class="wide">Now</th></tr></thead>
<tbody>@for(var doubt : view.found().doubts())<tr><td>${DisplayText.value(doubt.a())}</td><td>${DisplayText.value(doubt.b())}</td><td class="number">${Math.round(100 * doubt.probability())}%</td><td>${doubt.sameEntity() ? "one entity" : "apart"}</td></tr>@endfor</tbody>
</table></div>
@elseif(view.found().doubtCount() > 0)
<p class="muted">Their ids are sensitive, and so hidden.</p>
@endif
@if(view.found().doubtCount() > 0)@template.command("All pairs", ShellCommands.doubts(view.table(), site.weir()))@endif
</div>
</section>
