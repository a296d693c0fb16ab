@import dev.weir.core.result.Verdict
@param Verdict verdict
@param String file
@if(verdict != null && !verdict.edits().isEmpty())
<p class="next">If the data is right, set this in <span class="path">${file}</span>:</p>
<pre class="edits" tabindex="0"><code>${verdict.suggestedYaml()}</code></pre>
@endif
