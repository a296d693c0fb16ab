@import dev.weir.core.Plural
@import dev.weir.core.result.DeliveryState
@import dev.weir.core.result.Status
@import dev.weir.core.result.Verdict
@param RunView view
!{var site = view.site;}
!{var sections = view.sections;}
!{var counted = view.isCheck() ? view.batches.get(0).state() : DeliveryState.PUBLISHED;}
!{var withheld = view.isCheck() ? 0 : view.sum(DeliveryState.BLOCKED, Verdict::delivered);}
@template.layout(site = site, title = view.isCheck() ? view.headline() : "Run " + view.number + ": " + view.headline(), current = "", body = @`
<header class="hero ${view.badge().style()}">
  <p class="eyebrow">@if(view.isCheck())Check@else Run ${view.number}@endif · @template.time(view.at())@if(view.number > site.expired() + 1) · <a href="${site.run(view.number - 1)}">the run before</a>@endif</p>
  <h1 class="signed">${view.headline()}</h1>
  <p>${Plural.number(view.checks(status -> status == Status.PASSED))} of ${Plural.of(view.checks(status -> true), "check")} passed.@if(!view.isCheck()) ${view.consequence()}@endif</p>
</header>
@if(!view.isCheck())
@for(var block : view.in(DeliveryState.BLOCKED).stream().limit(20).toList())
  <article class="card alert bad" data-item="bad">
    <div class="title"><h2>@template.link(site, block.table())</h2>@template.badge(Badge.of(block))@if(block.path() != null)<span class="path">${DisplayText.prose(block.path())}</span>@endif</div>
    <p>${DisplayText.prose(OutcomeWording.reason(block))}@if(!OutcomeWording.isUndone(block)) Nothing of it was loaded.@endif</p>
    @template.edits(block.verdict(), view.contractFile(block))
    @template.advice(view.advice(block))
  </article>
@endfor
@elseif(!view.batches.get(0).verdict().edits().isEmpty())
  <article class="card">@template.edits(view.batches.get(0).verdict(), view.contractFile(view.batches.get(0)))</article>
@endif
@if(view.isCounted())
<dl class="card sum">
  <div><dt>delivered</dt><dd>${Plural.number(view.sum(counted, Verdict::delivered) + withheld)}</dd></div>
  <div class="good" data-sign="="><dt>${view.isCheck() ? "accepted" : "loaded"}</dt><dd>${Plural.number(view.sum(counted, Verdict::accepted))}</dd></div>
  <div class="warn" data-sign="+"><dt>${view.isCheck() ? "rejected" : "quarantined"}</dt><dd>${Plural.number(view.sum(counted, Verdict::rejected))}</dd></div>
  @if(withheld > 0)<div class="bad" data-sign="+"><dt>blocked</dt><dd>${Plural.number(withheld)}</dd></div>@endif
</dl>
@endif
@for(var notice : view.run.notices())<p class="note">${DisplayText.prose(site.weir().address(notice))}</p>@endfor
@if(!sections.isEmpty())
<div class="filters scripted" role="group" aria-label="Show only">@for(var section : sections)<button type="button" value="${section.tone().style()}" aria-pressed="false">${section.title()} <small>${section.count()}</small></button>@endfor<button type="button" value="batch" aria-pressed="false">${view.isCheck() ? "Passed" : "Deliveries and builds"}</button></div>
@endif
@for(var section : sections)
<section id="${section.id()}">
<div class="heading"><h2>${section.title()}</h2><p class="muted">${section.meaning()}</p></div>
@for(var finding : section.findings())@template.finding(view, finding)@endfor
@template.more(section.count() - section.findings().size(), "check")
</section>
@endfor
<section id="batches">
<div class="heading"><h2>${view.isCheck() ? "What was checked" : "Deliveries and builds"}</h2></div>
<ul class="card batches">@for(var outcome : view.batches.stream().limit(RunView.MOST_BATCHES).toList())@template.batch(view, outcome)@endfor</ul>
@template.more(view.batches.size() - RunView.MOST_BATCHES, "delivery")
</section>
`)
