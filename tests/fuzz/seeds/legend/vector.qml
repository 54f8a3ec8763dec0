<qgis><renderer-v2><categories><category value="1" label="a" symbol="0"/></categories><symbols><symbol name="0"><layer><prop k="color" v="0,9,0,255"/></layer></symbol></symbols></renderer-v2></qgis>
