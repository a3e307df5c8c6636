# Dear ImGui. A frame may have nothing to draw.
sources: [ImDrawData::TotalVtxCount, ImDrawData::TotalIdxCount]
guards: [IM_ASSERT]
