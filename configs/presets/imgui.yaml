# Dear ImGui. A frame may have nothing to draw.
sources: [ImDrawData::TotalVtxCount]
guards: [IM_ASSERT]
