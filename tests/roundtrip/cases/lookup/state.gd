class_name State
var id = "global"
