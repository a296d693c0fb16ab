@param String table
<a href="#${Display.anchor(table)}">${table}</a>