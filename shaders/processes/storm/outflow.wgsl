// Water and sediment leave the map at outlets and voids. The sea swallows water and keeps sediment.
fn outflow(cell: ptr<function, Cell>, around: Surroundings) {
  if (any(around.at.xyxy == p.openEdges) | ((*cell).ground == VOID)) {
    count_waterLeft((*cell).water);
    count_sedimentLeft((*cell).sediment);
    (*cell).water = 0u;
    (*cell).sediment = 0u;
  } else if ((*cell).ground <= p.seaLevel) {
    count_toSea((*cell).water);
    (*cell).water = 0u;
  }
}
