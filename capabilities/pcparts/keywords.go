package pcparts

// The everyday wording by which the library finds each function.
var (
	searchKeywords = []string{
		"PC part", "computer part", "PC component", "computer component", "PC build", "build a PC", "build a computer", "gaming PC",
		"gaming rig", "computer hardware", "GPU", "graphics card", "video card", "CPU", "processor", "RAM", "DDR4", "DDR5", "memory kit",
		"SSD", "NVMe", "hard drive", "HDD", "motherboard", "power supply", "PSU", "CPU cooler", "PC case", "RTX", "GTX", "GeForce",
		"Radeon", "Ryzen", "Intel Core", "buy a GPU", "mobo", "heatsink", "case fan", "liquid cooler", "AIO", "Nvidia card", "AMD card",
		"Threadripper", "i5", "i7", "i9", "gaming computer", "desktop build", "computer memory", "PC upgrade", "rig",
	}
	productKeywords = []string{
		"specs", "specification", "datasheet", "spec sheet", "socket", "part number", "MPN", "TDP",
	}
)
