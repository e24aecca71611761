extends RefCounted

const PURSE := {"gold": 100, "tax": 10}


static func reward(blows: int) -> int:
	return (PURSE.gold - PURSE.tax) / blows
